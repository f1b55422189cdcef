// The normal equations of affine ICP, and the kernel regression of displacements for non-rigid ICP.
#pragma once

#include "image/features/blocks.shared.h"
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

/// A block of closest-point pairs has where each starts, as an offset from a centre, and then the displacement to its
/// other end. One that counts for nothing starts infinitely far away.
enum { pair_block_floats = 2 * point_block_floats };

struct PairArgs {
  Vec3d centre;
  Index count, pairs;
  int own_cuts, other_cuts;
};

/// First the pairs of the `count` moved points with their closest `targets`, then those of the `others` with their
/// closest moved points. Neither end may lie on a cut face.
FW_KERNEL(list_point_pairs, Index item, PairArgs args, FW_IN(CutFace) own_cuts, FW_IN(CutFace) other_cuts,
          FW_IN(Vec3d) unmoved, FW_IN(Vec3d) moved, FW_IN(Vec3d) targets, FW_IN(int) closest_targets,
          FW_IN(Vec3d) others, FW_IN(int) closest_moved, FW_OUT(float) pairs) {
  const Index other = min(item, args.pairs - 1) - args.count;
  const Index own = other < 0 ? item : closest_moved[other];
  const Vec3d to = other < 0 ? targets[closest_targets[item]] : others[other];
  const bool is_void = item >= args.pairs || is_cut_off(own_cuts, args.own_cuts, unmoved[own]) ||
                       is_cut_off(other_cuts, args.other_cuts, to);
  FW_OUT(float) block = pairs + item / FW_LANES * pair_block_floats;
  store_in_block(block, (int)(item % FW_LANES), is_void ? vec3(INFINITY, 0, 0) : to_vec3(moved[own] - args.centre));
  store_in_block(block + point_block_floats, (int)(item % FW_LANES), to_vec3(to - moved[own]));
}

/// (1 - r^2 / reach^2)^8 is close to a Gaussian whose width is a quarter of the reach, and needs no exponential.
FW_FN float approximate_gaussian(float squared_reaches) {
  const float first = max(1 - squared_reaches, 0.0f);
  const float second = first * first;
  return second * second * (second * second);
}

FW_FN Vec3 highest_of_lanes(FW_LOCAL float* scratch, const LaneVectors* vectors) {
  const float x = largest_of_lanes(scratch, vectors->x);
  const float y = largest_of_lanes(scratch, vectors->y);
  return vec3(x, y, largest_of_lanes(scratch, vectors->z));
}

/// The pairs are summed in this many parts, since the points alone are too few to fill a GPU.
enum { pair_parts = 8 };

/// Gives each point, for each part, the weighted sum of the displacements around it, and in w that of the weights. A
/// group takes only the pairs within reach of the box around its points.
FW_GROUP_KERNEL(sum_displacements, Index group, PairArgs args, float over_reach_squared, FW_IN(Vec3d) moved,
                FW_IN(float) pairs, FW_OUT(Vec4) parts) {
  FW_SHARED float scratch[FW_LANES];
  FW_SHARED Votes votes;
  const Index first = group / pair_parts * FW_LANES;
  const Index part = group % pair_parts;
  LaneVectors own, opposite, sums;
  float weights[FW_SLOTS];
  FW_EACH_LANE {
    set_lane_vector(&own, slot, to_vec3(moved[min(first + lane, args.count - 1)] - args.centre));
    set_lane_vector(&opposite, slot, -lane_vector(&own, slot));
  }
  FW_EACH_LANE {
    set_lane_vector(&sums, slot, vec3(0, 0, 0));
    weights[slot] = 0;
  }
  const Vec3 low = -highest_of_lanes(scratch, &opposite);
  const Vec3 high = highest_of_lanes(scratch, &own);
  for (Index number = part; number * FW_LANES < args.pairs; number += pair_parts) {
    FW_IN(float) block = pairs + number * pair_block_floats;
    int is_near[FW_SLOTS];
    FW_EACH_LANE {
      is_near[slot] = squared_gap_to_box(low, high, load_in_block(block, lane)) * over_reach_squared < 1 ? 1 : 0;
    }
    for (Uint32 left = ballot(&votes, is_near); left != 0; left &= left - 1) {
      const Vec3 start = load_in_block(block, lowest_bit(left));
      const Vec3 displacement = load_in_block(block + point_block_floats, lowest_bit(left));
      FW_EACH_LANE {
        const Vec3 offset = start - lane_vector(&own, slot);
        const float weight = approximate_gaussian(dot(offset, offset) * over_reach_squared);
        add_lane_vector(&sums, slot, displacement * weight);
        weights[slot] += weight;
      }
    }
  }
  FW_EACH_LANE {
    if (first + lane < args.count)
      parts[part * args.count + first + lane] = vec4(lane_vector(&sums, slot), weights[slot]);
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
