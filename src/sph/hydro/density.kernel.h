// The density and the smoothing length of each particle, solved together (Springel and Hernquist 2002). The particles
// of a leaf walk as a group.
#pragma once

#include "sph/hydro/smoothing_length.shared.h"
#include "sph/particles/group.shared.h"

namespace fieldwalk::sph {

/// A first smoothing length for each particle, from the smallest node around it that holds enough of them.
FW_KERNEL(guess_smoothing_lengths, Index item, float neighbours, FW_IN(Node) nodes, FW_IN(int) order,
          FW_OUT(float) smoothing_lengths) {
  Node node = nodes[0];
  for (int first = 0; !is_leaf(node);) {
    const int split = first + nodes[node.more].count;
    const Node child = nodes[node.more + (item < split ? 0 : 1)];
    if ((float)child.count < neighbours) break;
    if (item >= split) first = split;
    node = child;
  }
  smoothing_lengths[order[item]] = 0.7f * length(unpack(node.extent)) * cbrt(neighbours / (float)node.count);
}

FW_FN void weigh_bodies(int shape, FW_LOCAL const Vec4* staged, Uint32 left, const LaneVectors* own,
                        const float* inverse_h, float* weight, float* growth) {
  for (; left; left &= left - 1) {
    const Vec4 body = staged[lowest_bit(left)];
    FW_EACH_LANE {
      add_weight(shape, body, lane_vector(own, slot), inverse_h[slot], weight + slot, growth + slot);
    }
  }
}

FW_FN void give_unit_masses(FW_LOCAL Vec4* staged) {
  FW_EACH_LANE {
    staged[lane].w = 1;
  }
  sync_lanes();
}

/// Solves for each target's H, starting from `smoothing_lengths`. Like `densities`, that is in the order of the input.
FW_GROUP_KERNEL(solve_density, Index group, DensityArgs args, FW_IN(Node) nodes, FW_IN(int) leaves, FW_IN(int) order,
                FW_IN(Vec4) bodies, FW_IN(Uint32) leaf_targets, FW_OUT(float) smoothing_lengths,
                FW_OUT(float) densities, FW_OUT(float) omegas) {
  FW_SHARED Votes votes;
  FW_SHARED Vec4 staged[FW_LANES];
  FW_SHARED float scratch[FW_LANES];
  const Uint32 targets = leaf_targets[group];
  if (targets == 0) return;
  const Node target_leaf = nodes[leaves[group]];
  LaneVectors own;
  load_offsets(&own, target_leaf, targets, bodies);
  SmoothingSearch searches[FW_SLOTS];
  int is_open[FW_SLOTS];
  FW_EACH_LANE {
    searches[slot] = begin_search(args, smoothing_lengths[order[target_of(target_leaf, targets, lane)]]);
    is_open[slot] = has_lane(targets, lane);
  }

  for (int iteration = 0; iteration < max_refinements && ballot(&votes, is_open); ++iteration) {
    float reaches[FW_SLOTS], longest[FW_SLOTS], inverse_h[FW_SLOTS], weight[FW_SLOTS], growth[FW_SLOTS];
    FW_EACH_LANE {
      reaches[slot] = is_open[slot] ? searches[slot].smoothing_length : 0.0f;
      inverse_h[slot] = 1 / searches[slot].smoothing_length;
      weight[slot] = 0;
      growth[slot] = 0;
    }
    const float reach = largest_of_lanes(scratch, reaches);
    FW_EACH_LANE {
      longest[slot] = reach;
    }

    for (int image = 0; image < args.period.images; ++image) {
      const Place origin = image_of(target_leaf, args.period, image);
      for (int at = 0; (at = next_leaf_in_reach(&votes, nodes, 0, at, origin, &own, reaches)) >= 0;
           at = nodes[at].next) {
        const Node leaf = nodes[at];
        stage_bodies(staged, leaf, origin, bodies);
        if (args.by_number) give_unit_masses(staged);
        const Uint32 near = bodies_in_reach(&votes, staged, leaf.count, target_leaf, longest);
        FW_WITH_SHAPE(args.shape, weigh_bodies(shape, staged, near, &own, inverse_h, weight, growth))
      }
    }

    FW_EACH_LANE {
      if (is_open[slot]) {
        refine_smoothing_length(&searches[slot], args, bodies[first_point(target_leaf) + lane].w, weight[slot],
                                growth[slot]);
        is_open[slot] = !searches[slot].is_done;
      }
    }
  }

  FW_EACH_LANE {
    if (has_lane(targets, lane))
      store_search(searches[slot], args.shape, order[first_point(target_leaf) + lane], smoothing_lengths, densities,
                   omegas);
  }
}

}  // namespace fieldwalk::sph
