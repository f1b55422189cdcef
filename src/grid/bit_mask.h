// Sets of voxels on the host, at a bit for each. They cross the bus in a thirty-second of a volume's time, and their
// morphology takes 64 voxels at a step.
#pragma once

#include <optional>
#include <vector>

#include "grid/tiles.h"

namespace fieldwalk {

/// Consecutive voxels of a row.
struct VoxelRun {
  int first, end, y, z;
};

/// Masks that are combined must lie on one grid.
class BitMask {
 public:
  explicit BitMask(const Grid& grid, std::span<const VoxelRun> runs = {});
  static BitMask full(const Grid& grid);

  /// The voxels whose values are above `low` and below `high`.
  static BitMask between(const Volume& volume, double low, double high);

  /// The voxels whose centres have a coordinate x under this one, in the world.
  static BitMask before_x(const Grid& grid, double x);

  const Grid& grid() const { return grid_; }
  bool contains(Int3 voxel) const;
  Index count() const;
  Index count(const VoxelRun& run) const;

  /// The longest that there are, in the order of the voxels.
  std::vector<VoxelRun> runs() const;

  /// The least box that holds the set, if that is not empty.
  std::optional<VoxelBox> bounds() const;

  /// 1 in the set and 0 elsewhere, on a part of the grid.
  Volume volume(Device& device, const VoxelBox& box) const;

  /// The voxels whose neighbours along an axis are in the set. `step` is 1 or -1.
  BitMask beside(int axis, int step) const;

  friend BitMask operator&(BitMask first, const BitMask& second);
  friend BitMask operator|(BitMask first, const BitMask& second);
  friend BitMask operator-(BitMask first, const BitMask& second);

  /// Grows two sets at the same pace through the faces of `allowed` voxels. The first takes those that both reach at
  /// once.
  friend void grow_apart(BitMask& first, BitMask& second, const BitMask& allowed, int steps);

 private:
  Index plane() const { return Index{counts_.x} * counts_.y; }
  Index row_start(int y, int z) const { return voxel_index(counts_, {0, y, z + 1}); }
  void add(const VoxelRun& run);

  Grid grid_;
  /// Of the words along each axis. Zeros follow each row and each plane, and a plane of them lies at either end, so a
  /// word's neighbours are at fixed offsets.
  Int3 counts_;
  std::vector<Uint64> words_;
};

}  // namespace fieldwalk
