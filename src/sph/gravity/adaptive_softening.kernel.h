// Softening that follows the smoothing length, with the terms that conserve energy (Price and Monaghan 2007). The
// potential energy falls as a particle's softening shrinks, so those terms act as a negative pressure.
#pragma once

#include "sph/gravity/multipole.shared.h"
#include "sph/particles/neighbour_walk.shared.h"

namespace fieldwalk::sph {

FW_KERNEL(adapt_softenings, Index item, float per_smoothing_length, float least, FW_IN(float) smoothing_lengths,
          FW_OUT(float) softenings) {
  softenings[item] = max(per_smoothing_length * smoothing_lengths[item], least);
}

/// Gives the first `gas` particles, if they are targets, that pressure over their density. It is 0 at `least_support`.
FW_GROUP_KERNEL(sum_softening_pressures, Index group, float G, float least_support, int gas, FW_IN(Node) nodes,
                FW_IN(int) leaves, FW_IN(int) order, FW_IN(Vec4) bodies, FW_IN(Uint32) leaf_targets,
                FW_IN(float) supports, FW_OUT(float) pressures) {
  FW_SHARED WalkScratch scratch;
  const Node target_leaf = nodes[leaves[group]];
  int is_wanted[FW_SLOTS];
  FW_EACH_LANE {
    is_wanted[slot] = has_lane(leaf_targets[group], lane) && order[first_point(target_leaf) + lane] < gas;
  }
  const Uint32 targets = ballot(&scratch.votes, is_wanted);
  if (targets == 0) return;
  LaneVectors own;
  float reaches[FW_SLOTS], inverse_supports[FW_SLOTS], sums[FW_SLOTS];
  load_offsets(&own, target_leaf, targets, bodies);
  FW_EACH_LANE {
    reaches[slot] = supports[target_of(target_leaf, targets, lane)];
    inverse_supports[slot] = 1 / reaches[slot];
    sums[slot] = 0;
  }
  const WalkedTree tree = {nodes, bodies, FW_NULL, FW_NULL};
  const Period open = {vec3d(0, 0, 0), 1};
  NeighbourWalk walk = begin_walk(&scratch, reaches);
  while (stage_next_leaf(&walk, &scratch, tree, open, target_leaf, &own, reaches)) {
    for (Uint32 left = walk.near; left; left &= left - 1) {
      const Vec4 body = scratch.staged[lowest_bit(left)];
      const int self = walk.first + lowest_bit(left) - first_point(target_leaf);
      FW_EACH_LANE {
        const Vec3 offset = xyz(body) - lane_vector(&own, slot);
        const float u = fast_sqrt(dot(offset, offset)) * inverse_supports[slot];
        sums[slot] += (lane == self ? 0.0f : body.w) * potential_by_support(u);
      }
    }
  }
  FW_EACH_LANE {
    // Half of each pair is under this softening, which goes as the density to the power -1/3.
    const float pressure =
        reaches[slot] > 1.0001f * least_support ? -G / 6 * sums[slot] * inverse_supports[slot] : 0.0f;
    if (has_lane(targets, lane)) pressures[order[first_point(target_leaf) + lane]] = pressure;
  }
}

}  // namespace fieldwalk::sph
