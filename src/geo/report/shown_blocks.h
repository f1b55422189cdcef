// The blocks that a report shows: a regular grid of no more than it has room for.
#pragma once

#include "geo/workflow/block_set.h"

namespace fieldwalk::geo {

/// Takes one cell in every `stride` along each axis. Where a cell has several free blocks, the largest stands for all.
struct ShownBlocks {
  ShownBlocks(const BlockSet& all, Index max_blocks);

  Int3 stride{1, 1, 1};
  BlockModel model;           ///< Of the cells that were taken.
  std::vector<int> blocks;    ///< The place of each among all.
  std::vector<float> masses;  ///< With a share of those that were left out.
};

/// Along each axis, the layer where the product of the blocks and the samples is greatest.
Int3 fullest_layers(const BlockModel& model, const Samples& samples);

}  // namespace fieldwalk::geo
