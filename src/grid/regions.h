// Regions of voxels that share faces, on the host. They are found by joining runs along the rows (He, Chao and Suzuki
// 2008), so that all work on single voxels is shared among the threads.
#pragma once

#include <array>

#include "base/host_array.h"
#include "grid/grid.h"

namespace fieldwalk {

struct Regions {
  HostArray<int> labels;  ///< From 1 to `count`, and 0 in no region.
  int count = 0;
};

/// Calls `visit(index, voxel)` for every voxel. One thread does the whole of a slice, in order.
template <class Visit>
void for_each_voxel(const Grid& grid, const Visit& visit) {
#pragma omp parallel for schedule(dynamic)
  for (int z = 0; z < grid.size.z; ++z) {
    Index index = Index{grid.size.x} * grid.size.y * z;
    for (int y = 0; y < grid.size.y; ++y) {
      for (int x = 0; x < grid.size.x; ++x) visit(index++, ints3(x, y, z));
    }
  }
}

/// Calls `visit(axis, neighbour)` for the six faces of a voxel. Past the border, the neighbour is -1.
template <class Visit>
void for_each_face(const Grid& grid, Index index, Int3 voxel, const Visit& visit) {
  const std::array<Index, 3> strides{1, grid.size.x, Index{grid.size.x} * grid.size.y};
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    visit(axis, component(voxel, axis) > 0 ? index - strides[axis] : -1);
    visit(axis, component(voxel, axis) + 1 < component(grid.size, axis) ? index + strides[axis] : -1);
  }
}

/// The regions of the voxels whose flags are not 0, numbered in the order of their first voxels.
Regions label_regions(const Grid& grid, HostArray<int> flags);

template <class Predicate>
Regions find_regions(const Grid& grid, const Predicate& belongs) {
  HostArray<int> flags(grid.voxels());
  for_each_voxel(grid, [&](Index i, Int3 /*voxel*/) { flags[i] = belongs(i) ? 1 : 0; });
  return label_regions(grid, std::move(flags));
}

/// Grows all the regions at the same pace, for this many voxels.
template <class Predicate>
void grow_regions(Regions& regions, const Grid& grid, int steps, const Predicate& may_enter) {
  const auto is_free = [&](Index i) { return i >= 0 && regions.labels[i] == 0 && may_enter(i); };
  std::vector<std::vector<Index>> rims(grid.size.z);
  for_each_voxel(grid, [&](Index i, Int3 voxel) {
    if (regions.labels[i] == 0) return;
    bool can_grow = false;
    for_each_face(grid, i, voxel, [&](int /*axis*/, Index next) { can_grow = can_grow || is_free(next); });
    if (can_grow) rims[voxel.z].push_back(i);
  });
  std::vector<Index> front;
  for (const std::vector<Index>& rim : rims) front.insert(front.end(), rim.begin(), rim.end());
  for (int step = 0; step < steps; ++step) {
    for (const Index i : std::exchange(front, {})) {
      for_each_face(grid, i, grid.voxel(i), [&](int /*axis*/, Index next) {
        if (!is_free(next)) return;
        regions.labels[next] = regions.labels[i];
        front.push_back(next);
      });
    }
  }
}

}  // namespace fieldwalk
