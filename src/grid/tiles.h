// Lets a kernel work on volumes that do not fit on the device.
#pragma once

#include <functional>

#include "compute/algorithms.h"
#include "grid/sample.shared.h"
#include "grid/volume.h"

namespace fieldwalk {

struct VoxelBox {
  Int3 first, size;
};

/// The box from `low` to `high`, both included, as far as it lies in a grid. It is never empty.
VoxelBox box_within(Int3 size, Int3 low, Int3 high);

inline GridMap map_between(const Grid& from, const VoxelBox& from_box, const Grid& to, const VoxelBox& to_box) {
  return {to_float(to.to_index() * from.to_world),
          to_float(to.to_index()),
          from_box.size,
          to_box.size,
          from_box.first,
          to_vec3(to_box.first)};
}

/// A volume or a field that some work uses.
struct TiledPart {
  /// The box that a tile reads. Without one, the part lies on the tiled grid, and its box is the tile's.
  using Window = std::function<VoxelBox(const VoxelBox& tile)>;

  const Voxels* read;
  Voxels* written;
  Grid grid;
  Index components;
  Window window;
};

template <int Components>
TiledPart reading(const OnGrid<Voxels, Components>& part, TiledPart::Window window = {}) {
  return {&part.values, nullptr, part.grid, Components, std::move(window)};
}

template <int Components>
TiledPart writing(OnGrid<Voxels, Components>& part) {
  return {nullptr, &part.values, part.grid, Components};
}

/// Each voxel must be updated without regard to the old values of the others.
template <int Components>
TiledPart updating(OnGrid<Voxels, Components>& part) {
  return {&part.values, &part.values, part.grid, Components};
}

/// How far from its own voxels a tile looks: by `scale` times any vector of a field, and then by some voxels more.
struct Reach {
  const Field* field = nullptr;
  float scale = 1;
  int margin = 1;
};
TiledPart::Window window_into(const Grid& source, const Grid& tiled, Reach reach);

/// For work that interpolates in `source`.
template <int Components>
TiledPart sampling(const OnGrid<Voxels, Components>& source, const Grid& tiled, Reach reach = {}) {
  return reading(source, window_into(source.grid, tiled, reach));
}

struct Tiling {
  Grid grid;
  Int3 halo{};      ///< A tile has this many voxels more on each side. Their results are dropped.
  int scratch = 0;  ///< The floats that the work allocates for each voxel.
  Int3 is_whole{};  ///< 1 for each axis that must not be cut.
};

struct Tile : VoxelBox {
  GridMap map;  ///< To the window of the parts that have one, or else to the tile itself.
};

using TileWork = std::function<void(const Tile&, std::span<Buffer<float>>)>;
void stream_tiles(const Tiling& tiling, std::span<const TiledPart> parts, const TileWork& work);

/// Calls `work` with each tile, and with that tile's buffer of each part. If all is on the device, there is one tile,
/// and nothing is copied. Otherwise one tile is on the bus while another is computed. Tiles come in the order of the
/// voxels, and start at multiples of 8.
template <std::size_t Count, class Work>
void in_tiles(const Tiling& tiling, const TiledPart (&parts)[Count], const Work& work) {
  stream_tiles(tiling, parts, [&](const Tile& tile, std::span<Buffer<float>> buffers) {
    [&]<std::size_t... Part>(std::index_sequence<Part...>) {
      work(tile, buffers[Part]...);
    }(std::make_index_sequence<Count>());
  });
}

/// Reduces the rows of each tile, and then the tiles.
class TiledReduction {
 public:
  TiledReduction(Reduction operation, Index rows) : operation_(operation), rows_(rows) {}
  void add(const Buffer<float>& values);
  double operator[](Index row) const { return results_[row]; }

 private:
  Reduction operation_;
  Index rows_;
  std::vector<double> results_;
};

double reduce(const Volume& volume, Reduction operation);

}  // namespace fieldwalk
