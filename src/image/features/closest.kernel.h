// The closest point to a query, by a group of lanes that tests 32 boxes or points at once.
#pragma once

#include "image/features/blocks.shared.h"

namespace fieldwalk::image {

/// The last point fills its block.
FW_KERNEL(fill_point_blocks, Index item, Index count, Vec3d centre, FW_IN(Vec3d) points, FW_OUT(float) blocks) {
  store_in_block(blocks + item / FW_LANES * point_block_floats, (int)(item % FW_LANES),
                 to_vec3(points[min(item, count - 1)] - centre));
}

/// A box for each of `count` blocks of points or of boxes. Empty ones, which are infinitely far away, fill the rest.
FW_KERNEL(bound_blocks, Index item, Index count, int block_floats, FW_IN(float) blocks, FW_OUT(float) boxes) {
  Vec3 low = vec3(INFINITY, INFINITY, INFINITY);
  Vec3 high = -low;
  if (item < count) {
    FW_IN(float) block = blocks + item * block_floats;
    FW_UNROLL_ON_GPU for (int lane = 0; lane < FW_LANES; ++lane) {
      low = min(low, load_in_block(block, lane));
      high = max(high, load_in_block(block + block_floats - point_block_floats, lane));
    }
  }
  FW_OUT(float) own = boxes + item / FW_LANES * box_block_floats;
  store_in_block(own, (int)(item % FW_LANES), low);
  store_in_block(own + point_block_floats, (int)(item % FW_LANES), high);
}

FW_FN float squared_separation(FW_IN(float) block, int lane, Vec3 query) {
  const Vec3 offset = load_in_block(block, lane) - query;
  return dot(offset, offset);
}

/// The lanes whose boxes come nearer to the query than a squared distance.
FW_FN Uint32 nearer_boxes(FW_LOCAL Votes* votes, FW_IN(float) block, Vec3 query, float limit) {
  int is_nearer[FW_SLOTS];
  FW_EACH_LANE {
    const Vec3 high = load_in_block(block + point_block_floats, lane);
    is_nearer[slot] = squared_gap_to_box(load_in_block(block, lane), high, query) < limit ? 1 : 0;
  }
  return ballot(votes, is_nearer);
}

struct ClosestSoFar {
  float squared;
  int point;
};

FW_FN ClosestSoFar candidate_at(FW_IN(float) blocks, int point, Vec3 query) {
  const ClosestSoFar own = {
      squared_separation(blocks + (Index)(point / FW_LANES) * point_block_floats, point % FW_LANES, query), point};
  return own;
}

FW_FN ClosestSoFar closer_of(ClosestSoFar best, ClosestSoFar other) {
  best.point = other.squared < best.squared ? other.point : best.point;
  best.squared = min(best.squared, other.squared);
  return best;
}

/// The closest of some dozens of the points.
FW_KERNEL(guess_closest, Index item, Affine map, int count, FW_IN(float) points, FW_IN(Vec3d) queries,
          FW_OUT(int) closest) {
  const Vec3 query = to_vec3(apply(map, queries[item]));
  ClosestSoFar best = {INFINITY, 0};
  for (int point = 0; point < count; point += count / 128 + 1)
    best = closer_of(best, candidate_at(points, point, query));
  closest[item] = best.point;
}

FW_FN ClosestSoFar closest_in_block(FW_LOCAL Votes* votes,
                                    FW_IN(float) blocks, int number, Vec3 query, ClosestSoFar best) {
  FW_IN(float) block = blocks + (Index)number * point_block_floats;
  int is_nearer[FW_SLOTS];
  FW_EACH_LANE {
    is_nearer[slot] = squared_separation(block, lane, query) < best.squared ? 1 : 0;
  }
  for (Uint32 left = ballot(votes, is_nearer); left != 0; left &= left - 1)
    best = closer_of(best, candidate_at(blocks, number * FW_LANES + lowest_bit(left), query));
  return best;
}

/// A group takes a query, which `map` brings among the points. `closest` holds a guess, whose distance spares most of
/// the search. The small boxes bound blocks of points, and the large ones bound blocks of those.
FW_GROUP_KERNEL(find_closest, Index group, Affine map, int count, FW_IN(float) points, FW_IN(float) small_boxes,
                FW_IN(float) large_boxes, FW_IN(Vec3d) queries, FW_OUT(int) closest) {
  FW_SHARED Votes votes;
  const Vec3 query = to_vec3(apply(map, queries[group]));
  ClosestSoFar best = candidate_at(points, closest[group], query);
  for (int top = 0; top <= (count - 1) / (FW_LANES * FW_LANES * FW_LANES); ++top) {
    for (Uint32 larges = nearer_boxes(&votes, large_boxes + (Index)top * box_block_floats, query, best.squared);
         larges != 0; larges &= larges - 1) {
      const int large = top * FW_LANES + lowest_bit(larges);
      for (Uint32 smalls = nearer_boxes(&votes, small_boxes + (Index)large * box_block_floats, query, best.squared);
           smalls != 0; smalls &= smalls - 1)
        best = closest_in_block(&votes, points, large * FW_LANES + lowest_bit(smalls), query, best);
    }
  }
  sync_lanes();
  FW_EACH_LANE {
    if (lane == 0) closest[group] = min(best.point, count - 1);
  }
}

}  // namespace fieldwalk::image
