#pragma once

#include "sph/group.shared.h"
#include "sph/spline.shared.h"

namespace fieldwalk::sph {

struct DensityArgs {
  float neighbours, least_support, greatest_support;
};

/// A first smoothing length for each particle, from the smallest node around it that holds enough of them.
FW_KERNEL(guess_supports, Index item, DensityArgs args, FW_IN(Node) nodes, FW_IN(int) order, FW_OUT(float) supports) {
  Node node = nodes[0];
  for (int first = 0; !is_leaf(node);) {
    const int split = first + nodes[node.more].count;
    const Node child = nodes[node.more + (item < split ? 0 : 1)];
    if ((float)child.count < args.neighbours) break;
    if (item >= split) first = split;
    node = child;
  }
  supports[order[item]] = 0.7f * length(unpack(node.extent)) * cbrt(args.neighbours / (float)node.count);
}

/// The search for the H at which `weight`, the sum of mass times spline, reaches its target.
struct SupportSearch {
  float support, too_small, too_large;
  float weight, omega;  ///< Omega corrects the forces for the gradient of H. It is 0 where H is capped.
  bool is_done;
};

/// A step of Newton's method on the logarithms, or of bisection if that would leave the bracket. `growth` is the
/// derivative of the weight by ln H.
FW_FN void refine_support(SupportSearch* search, DensityArgs args, float target, float weight, float growth) {
  const float support = search->support;
  const float step = clamp(log(target / weight) * weight / max(growth, 1e-6f * weight), -0.7f, 0.7f);
  const bool must_grow = weight < target;
  search->weight = weight;
  search->omega = growth / (3 * weight);
  if (fabs(step) < 0.004f && growth > 0.1f * weight) {
    // So short a step is exact to 1e-4, and needs no walk to confirm it.
    search->support = support * exp(step);
    search->weight = target;
    search->is_done = true;
    return;
  }
  if (must_grow) {
    search->too_small = support;
  } else {
    search->too_large = support;
  }
  const bool is_capped = must_grow ? support >= args.greatest_support : support <= args.least_support;
  if (is_capped) search->omega = 0;
  search->is_done = is_capped || search->too_large < search->too_small * 1.00001f;
  if (search->is_done) return;
  float next = support * exp(step);
  if (!(next > search->too_small && next < search->too_large)) next = 0.5f * (search->too_small + search->too_large);
  search->support = clamp(next, args.least_support, args.greatest_support);
}

/// Solves for each H, starting from `supports`. Like `densities`, that is in the order of the input.
FW_GROUP_KERNEL(solve_density, Index group, DensityArgs args, FW_IN(Node) nodes, FW_IN(int) leaves, FW_IN(int) order,
                FW_IN(Vec4) bodies, FW_OUT(float) supports, FW_OUT(float) densities, FW_OUT(float) omegas) {
  FW_SHARED Votes votes;
  FW_SHARED Vec4 staged[FW_LANES];
  FW_SHARED float scratch[FW_LANES];
  const Node home = nodes[leaves[group]];
  LaneVectors own;
  load_offsets(&own, home, bodies);
  SupportSearch searches[FW_SLOTS];
  int is_open[FW_SLOTS];
  FW_EACH_LANE {
    const float guess = clamp(supports[order[member_of(home, lane)]], args.least_support, args.greatest_support);
    const SupportSearch search = {guess, 0, 4 * args.greatest_support, 0, 0, false};
    searches[slot] = search;
    is_open[slot] = 1;
  }

  for (int iteration = 0; iteration < 200 && ballot(&votes, is_open); ++iteration) {
    float reaches[FW_SLOTS], longest[FW_SLOTS], over_support[FW_SLOTS], weight[FW_SLOTS], growth[FW_SLOTS];
    FW_EACH_LANE {
      reaches[slot] = is_open[slot] ? searches[slot].support : 0.0f;
      over_support[slot] = 1 / searches[slot].support;
      weight[slot] = 0;
      growth[slot] = 0;
    }
    const float reach = largest_of_lanes(scratch, reaches);
    FW_EACH_LANE {
      longest[slot] = reach;
    }

    for (int at = 0; (at = next_leaf_in_reach(&votes, nodes, 0, at, home, &own, reaches)) >= 0; at = nodes[at].next) {
      const Node leaf = nodes[at];
      stage_bodies(staged, leaf, home, bodies);
      for (Uint32 left = bodies_in_reach(&votes, staged, leaf.count, home, longest); left; left &= left - 1) {
        const Vec4 body = staged[lowest_bit(left)];
        FW_EACH_LANE {
          const Vec3 offset = xyz(body) - lane_vector(&own, slot);
          const float q = fast_sqrt(dot(offset, offset)) * over_support[slot];
          weight[slot] += body.w * spline(q);
          growth[slot] += body.w * q * spline_fall(q);
        }
      }
    }

    FW_EACH_LANE {
      const float target =
          args.neighbours * bodies[member_of(home, lane)].w * (float)(FW_SPLINE_VOLUME / (4 * FW_PI / 3));
      if (is_open[slot]) refine_support(&searches[slot], args, target, weight[slot], growth[slot]);
      is_open[slot] = !searches[slot].is_done;
    }
  }

  FW_EACH_LANE {
    if (lane < home.count) {
      const int i = order[first_point(home) + lane];
      const float support = searches[slot].support;
      supports[i] = support;
      densities[i] = searches[slot].weight / ((float)FW_SPLINE_VOLUME * support * support * support);
      omegas[i] = searches[slot].omega;
    }
  }
}

}  // namespace fieldwalk::sph
