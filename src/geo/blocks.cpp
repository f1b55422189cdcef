#include "geo/blocks.h"

#include <numeric>

#include "compute/launch.h"
#include "geo/blocks.kernel.h"

namespace fieldwalk::geo {

Lattice BlockGrid::points() const {
  const Vec3d parts = to_vec3d(discretisation);
  return {first_centre + cell * (0.5 / parts - 0.5), cell / parts, count, discretisation};
}

void check_grid(Vec3d count, Vec3d discretisation) {
  constexpr double most = std::numeric_limits<int>::max();
  const Vec3d nodes = count * discretisation;
  if (count.x * count.y * count.z > most || max(nodes.x, max(nodes.y, nodes.z)) > most) {
    throw InputError("the grid has {:g} x {:g} x {:g} cells, but at most {} fit; use larger cells", count.x, count.y,
                     count.z, most);
  }
  if (discretisation.x * discretisation.y * discretisation.z > 1e6) {
    throw InputError("the grid's discretisation has over a million points a block");
  }
}

BlockGrid covering(const Box& box, Vec3d cell, Int3 discretisation) {
  Vec3d count = box.sides() / cell;
  for (int axis = 0; axis < 3; ++axis) component(count, axis) = max(1.0, std::ceil(component(count, axis)));
  check_grid(count, to_vec3d(discretisation));
  const Int3 whole{static_cast<int>(count.x), static_cast<int>(count.y), static_cast<int>(count.z)};
  return {box.centre() - cell * (count - 1.0) / 2.0, cell, whole, discretisation};
}

BlockModel all_blocks(const BlockGrid& grid) {
  BlockModel model{grid, HostArray<int>(Index{grid.count.x} * grid.count.y * grid.count.z)};
  std::iota(model.cells.begin(), model.cells.end(), 0);
  return model;
}

BlockModel blocks_inside(Device& device, Monitor& monitor, const BlockGrid& grid, const Solid& solid) {
  BlockModel model{grid};
  for_each_tile(device, monitor, "cutting blocks", all_blocks(grid), 64, [&](Index first, const Buffer<int>& cells) {
    const HostArray<Byte> is_inside = solid.contains(points_in(grid.centres(), cells)).download();
    for (Index i = 0; i < cells.size(); ++i) {
      if (is_inside[i] != 0) model.cells.push_back(static_cast<int>(first + i));
    }
  });
  if (model.cells.empty())
    throw InputError("no block of the grid has its centre inside the solid; check first_centre, cell and count");
  return model;
}

Buffer<Vec3d> points_in(const Lattice& lattice, const Buffer<int>& cells) {
  Buffer<Vec3d> points(cells.device(), cells.size() * points_per_block(lattice));
  launch(cells.device(), list_points, points.size(), lattice, cells, points);
  return points;
}

}  // namespace fieldwalk::geo
