// The fixed scan at one level of a pyramid, with the cells of voxels over which a metric is summed.
#pragma once

#include <vector>

#include "compute/launch.h"
#include "grid/tiles.h"
#include "image/metric/strips.shared.h"

namespace fieldwalk::image {

/// Volumes on one grid. A voxel that is NaN is left out of the cost.
using Channels = std::vector<Volume>;

/// Spacings in mm: of the voxels that are compared, and of the nodes that carry the transform.
struct Resolution {
  double voxels, nodes;

  bool operator==(const Resolution&) const = default;
};

/// An image of one slice has two.
inline int dimensions_of(const Grid& grid) {
  return int{grid.size.x > 1} + int{grid.size.y > 1} + int{grid.size.z > 1};
}

struct Level {
  Resolution resolution;
  Channels features;
  Volume region;  ///< The mask with a blurred rim. Nothing else counts, so lungs can slide along the ribs.
  Grid nodes;     ///< One at the centre of each cell.

  Device& device() const { return region.values.device(); }
  const Grid& grid() const { return region.grid; }
  Cells cells() const { return {nodes.size, grid().size}; }

  /// For work on tiles of the nodes: the voxels of their cells, with the neighbours that a gradient needs.
  TiledPart in_cells(const Volume& volume) const {
    return reading(volume, [all = cells()](const VoxelBox& tile) {
      return box_within(all.voxels, first_voxel_of(all, tile.first) - 1, first_voxel_of(all, tile.first + tile.size));
    });
  }

  /// Launches a voxel kernel on every cell, or a group kernel on every strip, with its map, the cells, a channel, its
  /// warped partner and the region.
  template <KernelShape Shape, auto Body, class... Arguments>
  void on_cells(const Kernel<Shape, Body>& kernel, std::size_t channel, const Volume& warped,
                Arguments&&... arguments) const {
    in_tiles({nodes}, {in_cells(features[channel]), in_cells(warped), in_cells(region)},
             [&](const Tile& tile, auto&... volumes) {
               if constexpr (Shape == KernelShape::voxel) {
                 launch(device(), kernel, tile.size, tile.map, cells(), volumes..., arguments...);
               } else {
                 const Index strips = strips_in_row(tile.map, cells()) * tile.size.y * tile.size.z;
                 launch(device(), kernel, strips, tile.map, cells(), volumes..., arguments...);
               }
             });
  }
};

}  // namespace fieldwalk::image
