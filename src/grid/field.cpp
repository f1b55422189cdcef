#include "grid/field.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "grid/field.kernel.h"
#include "grid/tiles.h"
#include "grid/warp.h"

namespace fieldwalk {
namespace {

Field compose_scaled(const Field& first, const Field& second, float scale) {
  Device& device = first.values.device();
  Field composed = unset_field(device, first.grid);
  in_tiles({first.grid}, {reading(first), sampling(second, first.grid, {&first, scale}), writing(composed)},
           [&](const Tile& tile, auto&... buffers) {
             launch(device, compose_fields, stacks_in(tile.size), tile.map, scale, buffers...);
           });
  return composed;
}

double longest_in_voxels(const Field& field) {
  TiledReduction longest(Reduction::max, 1);
  in_tiles({.grid = field.grid, .scratch = 1}, {reading(field)}, [&](const Tile& tile, auto& vectors) {
    Buffer<float> squares(vectors.device(), voxel_count(tile.size));
    launch(squares.device(), squared_lengths, tile.size, tile.map, vectors, squares);
    longest.add(squares);
  });
  return sqrt(longest[0]);
}

}  // namespace

Field compose(const Field& first, const Field& second) { return compose_scaled(first, second, 1); }

Field followed_by(Field field, const Affine& map) {
  const Affine own = field.grid.to_world;
  const Affine mapped = map * own;
  const Affine shift{{mapped.linear.x - own.linear.x, mapped.linear.y - own.linear.y, mapped.linear.z - own.linear.z},
                     mapped.offset - own.offset};
  in_tiles({field.grid}, {updating(field)}, [&](const Tile& tile, auto& vectors) {
    launch(vectors.device(), append_affine, tile.size, tile.map, to_float(shift), to_float(map), vectors);
  });
  return field;
}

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
  // From the inverse on a coarser grid, most voxels need two steps. Its tiles would need wide windows of the field.
  const bool starts_coarse = grid.voxels() > 100'000 && field.values.is_on_device();
  Field inverse =
      starts_coarse ? resample(invert(field, grid.resized((grid.size + 3) / 4)), grid) : zero_field(device, grid);
  const float voxel = largest_component(to_vec3(grid.spacing()));
  in_tiles({grid}, {sampling(field, grid, {&field, -1, 4}), updating(inverse)},
           [&](const Tile& tile, auto&... buffers) {
             if (starts_coarse) launch(device, improve_inverse, tile.size, tile.map, 2 * voxel, buffers...);
             launch(device, invert_field, tile.size, tile.map, 5e-4f * voxel, buffers...);
           });
  return inverse;
}

Volume jacobian(const Field& field) {
  Device& device = field.values.device();
  Volume determinants = unset_volume(device, field.grid);
  in_tiles({field.grid, {1, 1, 1}}, {reading(field), writing(determinants)}, [&](const Tile& tile, auto&... buffers) {
    launch(device, jacobian_determinants, tile.size, tile.map, buffers...);
  });
  return determinants;
}

bool unfold(Field& field, float floor, int max_passes) {
  Device& device = field.values.device();
  const Grid grid = field.grid;
  Volume flags = unset_volume(device, grid);
  for (int pass = 0;; ++pass) {
    in_tiles({grid, {1, 1, 1}}, {reading(field), writing(flags)}, [&](const Tile& tile, auto&... buffers) {
      launch(device, flag_folds, tile.size, tile.map, floor, buffers...);
    });
    const bool is_clear = reduce(flags, Reduction::max) == 0;
    if (is_clear || pass == max_passes) return is_clear;
    Field relaxed = unset_field(device, grid);
    in_tiles(
        {grid, {1, 1, 1}}, {reading(field), reading(flags), writing(relaxed)},
        [&](const Tile& tile, auto&... buffers) { launch(device, relax_folds, tile.size, tile.size, buffers...); });
    field = std::move(relaxed);
  }
}

Buffer<Vec3d> move_points(const Field& field, const Buffer<Vec3d>& points) {
  const Affine to_index = field.grid.to_index();
  if (!field.values.is_on_device()) {
    HostArray<Vec3d> moved = points.download();
    for (Vec3d& point : moved) point += vector_in(field.values.on_host().data(), field.grid.size, to_index, point);
    return upload(points.device(), moved);
  }
  Buffer<Vec3d> moved = points.clone();
  launch(moved.device(), follow_field, moved.size(), to_index, field.grid.size, field.values.whole(), moved);
  return moved;
}

void scale(Field& field, float factor) {
  in_tiles({field.grid}, {updating(field)}, [&](const Tile& /*tile*/, auto& values) {
    launch(values.device(), scale_values, values.size(), factor, values);
  });
}

}  // namespace fieldwalk
