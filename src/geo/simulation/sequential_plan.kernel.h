// Stores each point's neighbours and kriging weights, and sorts the points into levels of the dependency graph.
#pragma once

#include "compute/interleaved.shared.h"

namespace fieldwalk::geo {

struct LinkArgs {
  Index first_row;
  int k, variogram, variograms;
};

/// Moves a tile's neighbours and weights into rows. A missing neighbour has no weight, so any known slot will do.
FW_KERNEL(store_links, Index item, LinkArgs args, FW_IN(int) tile_neighbours, FW_IN(float) tile_weights,
          FW_IN(double) variances, FW_OUT(int) neighbours, FW_OUT(float) weights, FW_OUT(float) deviations) {
  const Index target = (Uint32)item / (Uint32)args.k;
  const Index rank = item - target * args.k;
  const Index row = args.first_row + target;
  const Index at = interleaved(target, rank, args.k);
  weights[(row * args.variograms + args.variogram) * args.k + rank] = tile_weights[at];
  neighbours[row * args.k + rank] = max(tile_neighbours[at], 0);
  if (rank == 0) deviations[row] = (float)sqrt(variances[target]);
}

/// Gives `level` to each row whose neighbours in the stage all have one. The levels go by slot, and 0 is none yet.
FW_KERNEL(raise_levels, Index item, int first, int k, float level, FW_IN(int) slots, FW_IN(int) neighbours,
          FW_IN(float) before, FW_OUT(float) after) {
  const int own = slots[item] - first;
  bool is_ready = before[own] == 0;
  for (int rank = 0; rank < k && is_ready; ++rank) {
    const int neighbour = neighbours[item * k + rank] - first;
    is_ready = neighbour < 0 || before[neighbour] > 0;
  }
  after[own] = is_ready ? level : before[own];
}

FW_KERNEL(key_by_level, Index item, int first, FW_IN(int) slots, FW_IN(float) levels, FW_OUT(Uint64) keys) {
  keys[item] = (Uint64)levels[slots[item] - first];
}

FW_KERNEL(flag_level_ends, Index item, Index count, FW_IN(Uint64) keys, FW_OUT(int) ends) {
  ends[item] = item + 1 == count || keys[item] != keys[item + 1] ? 1 : 0;
}

}  // namespace fieldwalk::geo
