// Regions of voxels that share faces, on the host.
#pragma once

#include <array>

#include "base/host_array.h"
#include "grid/grid.h"

namespace fieldwalk {

struct Regions {
  HostArray<int> labels;  ///< From 1 to `count`, and 0 in no region.
  int count = 0;
};

/// Calls `visit(axis, neighbour)` for the six faces of a voxel. Past the border, the neighbour is -1.
template <class Visit>
void for_each_face(const Grid& grid, Index index, const Visit& visit) {
  const Int3 voxel = grid.voxel(index);
  const std::array<Index, 3> strides{1, grid.size.x, Index{grid.size.x} * grid.size.y};
  for (int axis = 0; axis < 3; ++axis) {
    visit(axis, component(voxel, axis) > 0 ? index - strides[axis] : -1);
    visit(axis, component(voxel, axis) + 1 < component(grid.size, axis) ? index + strides[axis] : -1);
  }
}

/// Gives the labels of `front` to the free voxels beside it that may be entered, and returns those.
template <class Predicate>
std::vector<Index> advance_front(Regions& regions, const Grid& grid, const std::vector<Index>& front,
                                 const Predicate& may_enter) {
  std::vector<Index> reached;
  for (const Index index : front) {
    for_each_face(grid, index, [&](int /*axis*/, Index next) {
      if (next < 0 || regions.labels[next] != 0 || !may_enter(next)) return;
      regions.labels[next] = regions.labels[index];
      reached.push_back(next);
    });
  }
  return reached;
}

template <class Predicate>
Regions find_regions(const Grid& grid, const Predicate& belongs) {
  Regions regions{HostArray<int>(grid.voxels(), 0)};
  for (Index seed = 0; seed < grid.voxels(); ++seed) {
    if (regions.labels[seed] != 0 || !belongs(seed)) continue;
    regions.labels[seed] = ++regions.count;
    for (std::vector<Index> front{seed}; !front.empty();) front = advance_front(regions, grid, front, belongs);
  }
  return regions;
}

/// Grows all the regions at the same pace, for this many voxels.
template <class Predicate>
void grow_regions(Regions& regions, const Grid& grid, int steps, const Predicate& may_enter) {
  std::vector<Index> front;
  for (Index i = 0; i < grid.voxels(); ++i) {
    if (regions.labels[i] != 0) front.push_back(i);
  }
  for (int step = 0; step < steps; ++step) front = advance_front(regions, grid, front, may_enter);
}

}  // namespace fieldwalk
