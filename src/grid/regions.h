// Regions of voxels that share faces, on the host. They are found by joining runs along the rows (He, Chao and Suzuki
// 2008).
#pragma once

#include "grid/bit_mask.h"

namespace fieldwalk {

/// The regions of a mask, numbered from 0 in the order of their first voxels.
class Regions {
 public:
  explicit Regions(const BitMask& mask);

  int count() const { return count_; }

  /// How many voxels of each region are in another mask.
  std::vector<Index> overlaps(const BitMask& other) const;

  /// The voxels of the regions that are chosen.
  BitMask mask_of(const std::vector<bool>& is_chosen) const;

 private:
  Grid grid_;
  std::vector<VoxelRun> runs_;
  std::vector<int> labels_;  ///< Of the runs.
  int count_ = 0;
};

}  // namespace fieldwalk
