// The normal equations of affine ICP, and the kernel regression of displacements for non-rigid ICP.
#pragma once

#include "compute/lanes.shared.h"
#include "image/features/cut_faces.shared.h"

namespace fieldwalk::image {

/// Seven terms of a pair: 1, the point it comes from, and the point it goes to.
enum { pair_terms = 7, product_rows = 4 * pair_terms };

/// Rows of `count`: each of a pair's first four terms times each of its seven. Their sums are the normal equations.
/// A pair with either end on a cut face counts for nothing.
FW_KERNEL(list_products, Index item, Index count, int from_count, FW_IN(CutFace) from_cuts, int to_count,
          FW_IN(CutFace) to_cuts, FW_IN(Vec3d) from, FW_IN(Vec3d) to, FW_OUT(double) rows) {
  const double weight =
      is_cut_off(from_cuts, from_count, from[item]) || is_cut_off(to_cuts, to_count, to[item]) ? 0 : 1;
  const double terms[pair_terms] = {1, from[item].x, from[item].y, from[item].z, to[item].x, to[item].y, to[item].z};
  FW_UNROLL for (int i = 0; i < 4; ++i) {
    FW_UNROLL for (int j = 0; j < pair_terms; ++j) rows[(i * pair_terms + j) * count + item] =
        weight * terms[i] * terms[j];
  }
}

/// Where a closest-point pair starts, from the surface's centre, and the displacement to its other end.
struct PointPair {
  Vec3 at;
  Vec4 displacement;  ///< Its weight is in w: 0 if either end lies on a cut face.
};

struct PairArgs {
  Vec3d centre;
  Index count;
  int own_cuts, other_cuts;
};

/// First the pairs of the `count` moved points with their `targets`, then those of the `others` with their nearest.
FW_KERNEL(list_point_pairs, Index item, PairArgs args, FW_IN(CutFace) own_cuts, FW_IN(CutFace) other_cuts,
          FW_IN(Vec3d) unmoved, FW_IN(Vec3d) moved, FW_IN(Vec3d) targets, FW_IN(Vec3d) others, FW_IN(int) nearest,
          FW_OUT(PointPair) pairs) {
  const Index own = item < args.count ? item : nearest[item - args.count];
  const Vec3d to = item < args.count ? targets[item] : others[item - args.count];
  const bool is_cut = is_cut_off(own_cuts, args.own_cuts, unmoved[own]) || is_cut_off(other_cuts, args.other_cuts, to);
  const PointPair pair = {to_vec3(moved[own] - args.centre), vec4(to_vec3(to - moved[own]), is_cut ? 0.0f : 1.0f)};
  pairs[item] = pair;
}

/// (1 - r^2 / 16 sigma^2)^8 is close to a Gaussian, and needs no exponential.
FW_FN float approximate_gaussian(float squared_sigmas) {
  const float first = max(1 - squared_sigmas * (1.0f / 16), 0.0f);
  const float second = first * first;
  return second * second * (second * second);
}

/// The pairs are summed in this many parts, since the points alone are too few to fill a GPU.
enum { pair_parts = 16 };

/// Gives each point, for each part, the weighted sum of the displacements around it, and in w that of the weights.
FW_GROUP_KERNEL(sum_displacements, Index group, Index count, int pair_count, float over_sigma_squared,
                FW_IN(PointPair) pairs, FW_OUT(Vec4) parts) {
  const Index first = group / pair_parts * FW_LANES;
  const Index part = group % pair_parts;
  LaneVectors own, sums;
  float weights[FW_SLOTS];
  FW_EACH_LANE {
    set_lane_vector(&own, slot, pairs[min(first + lane, count - 1)].at);
    set_lane_vector(&sums, slot, vec3(0, 0, 0));
    weights[slot] = 0;
  }
  for (Index i = pair_count * part / pair_parts; i < pair_count * (part + 1) / pair_parts; ++i) {
    const PointPair pair = pairs[i];
    if (pair.displacement.w == 0) continue;
    FW_EACH_LANE {
      const Vec3 offset = pair.at - lane_vector(&own, slot);
      const float weight = approximate_gaussian(dot(offset, offset) * over_sigma_squared);
      add_lane_vector(&sums, slot, xyz(pair.displacement) * weight);
      weights[slot] += weight;
    }
  }
  FW_EACH_LANE {
    if (first + lane < count) parts[part * count + first + lane] = vec4(lane_vector(&sums, slot), weights[slot]);
  }
}

FW_KERNEL(apply_mean_displacements, Index item, Index count, FW_IN(Vec4) parts, FW_OUT(Vec3d) moved) {
  Vec3 sum = vec3(0, 0, 0);
  float weight = 1e-3f;
  for (int part = 0; part < pair_parts; ++part) {
    sum += xyz(parts[part * count + item]);
    weight += parts[part * count + item].w;
  }
  moved[item] += to_vec3d(sum / weight);
}

}  // namespace fieldwalk::image
