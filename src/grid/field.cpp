#include "grid/field.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "grid/field.kernel.h"
#include "grid/grid_map.h"

namespace fieldwalk {
namespace {

Field compose_scaled(const Field& first, const Field& second, float scale) {
  Device& device = first.values.device();
  Field composed = unset_field(device, first.grid);
  launch(device, compose_fields, stacks_in(first.grid.size), map_between(first.grid, second.grid), scale, first.values,
         second.values, composed.values);
  return composed;
}

double longest_in_voxels(const Field& field) {
  Buffer<float> squares(field.values.device(), field.grid.voxels());
  launch(squares.device(), squared_lengths, field.grid.size, map_between(field.grid, field.grid), field.values,
         squares);
  return sqrt(reduce(squares, Reduction::max));
}

}  // namespace

Field compose(const Field& first, const Field& second) { return compose_scaled(first, second, 1); }

Field exponentiate(const Field& velocity) {
  // A step of under half a voxel cannot fold the grid.
  const double longest = longest_in_voxels(velocity);
  if (!isfinite(longest)) throw RunError("a velocity field is not finite");
  const int squarings = static_cast<int>(std::ceil(std::log2(max(2 * longest, 2.0))));
  Field flow = compose_scaled(velocity, velocity, std::ldexp(1.0f, -squarings));
  for (int done = 1; done < squarings; ++done) flow = compose(flow, flow);
  return flow;
}

Field invert(const Field& field, const Grid& grid) {
  Device& device = field.values.device();
  Field inverse = unset_field(device, grid);
  const float tolerance = 1e-3f * largest_component(to_vec3(grid.spacing()));
  launch(device, invert_field, grid.size, map_between(grid, field.grid), tolerance, field.values, inverse.values);
  return inverse;
}

Volume jacobian(const Field& field) {
  Device& device = field.values.device();
  Volume determinants = unset_volume(device, field.grid);
  launch(device, jacobian_determinants, field.grid.size, map_between(field.grid, field.grid), field.values,
         determinants.values);
  return determinants;
}

Buffer<Vec3d> move_points(const Field& field, const Buffer<Vec3d>& points) {
  Buffer<Vec3d> moved = points.clone();
  launch(moved.device(), follow_field, moved.size(), field.grid.to_index(), field.grid.size, field.values, moved);
  return moved;
}

void scale(Field& field, float factor) {
  launch(field.values.device(), scale_values, field.values.size(), factor, field.values);
}

}  // namespace fieldwalk
