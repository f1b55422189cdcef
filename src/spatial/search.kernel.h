#pragma once

#include "compute/interleaved.shared.h"
#include "spatial/node.shared.h"

namespace fieldwalk {

FW_FN double distance_squared(Vec3d a, Vec3d b) { return dot(a - b, a - b); }

/// Puts an entry in place of the top of a heap, whose farthest entry is first. Returns the new top's distance.
FW_FN double replace_farthest(FW_OUT(double) distances, FW_OUT(int) indices, Index size, double distance, int index) {
  Index hole = 0;
  double top = distance;
  for (Index child = 1; child < size; child = 2 * hole + 1) {
    const double left = distances[child * FW_LANES];
    const double right = child + 1 < size ? distances[(child + 1) * FW_LANES] : -1.0;
    const double farther = max(left, right);
    if (farther <= distance) break;
    child += right > left ? 1 : 0;
    top = max(top, farther);
    distances[hole * FW_LANES] = farther;
    indices[hole * FW_LANES] = indices[child * FW_LANES];
    hole = child;
  }
  distances[hole * FW_LANES] = distance;
  indices[hole * FW_LANES] = index;
  return top;
}

/// The leaf reached by always taking the nearer child.
FW_FN Node likely_leaf(FW_IN(Node) nodes, Place place) {
  Node node = nodes[0];
  while (!is_leaf(node)) {
    const Node first = nodes[node.more];
    const Node second = nodes[node.more + 1];
    node = first;
    if (gap_squared(second, place) < gap_squared(first, place)) node = second;
  }
  return node;
}

struct NearestArgs {
  double beyond_squared;  ///< The least squared distance that is too far.
  int k, points;
};

/// The heap lives in the results, so k has no limit.
FW_KERNEL(search_nearest, Index item, NearestArgs args, FW_IN(Node) nodes, FW_IN(Vec3d) points, FW_IN(int) order,
          FW_IN(Vec3d) queries, FW_OUT(double) all_distances, FW_OUT(int) all_indices) {
  FW_OUT(double) distances = all_distances + interleaved(item, 0, args.k);
  FW_OUT(int) indices = all_indices + interleaved(item, 0, args.k);
  for (Index rank = 0; rank < args.k; ++rank) {
    distances[rank * FW_LANES] = args.beyond_squared;
    indices[rank * FW_LANES] = -1;
  }
  const Vec3d query = queries[item];
  const Place place = place_of(query);
  double farthest = args.beyond_squared;

  // The walk's order is fixed, so a first bound from the points around the query's own leaf saves most of it.
  const Node home = likely_leaf(nodes, place);
  const int seeds = min(args.points, home.count + args.k);
  const int first_seed = clamp(first_point(home) - args.k / 2, 0, args.points - seeds);
  for (int i = first_seed; i < first_seed + seeds; ++i) {
    const double distance = distance_squared(query, points[i]);
    if (distance < farthest) farthest = replace_farthest(distances, indices, args.k, distance, i);
  }

  for (int at = 0; (at = next_leaf_near(nodes, at, place, gap_limit(farthest))) >= 0; at = nodes[at].next) {
    const Node leaf = nodes[at];
    for (int i = first_point(leaf); i < first_point(leaf) + leaf.count; ++i) {
      const double distance = distance_squared(query, points[i]);
      const bool is_seed = i >= first_seed && i < first_seed + seeds;
      if (distance < farthest && !is_seed) farthest = replace_farthest(distances, indices, args.k, distance, i);
    }
  }

  for (Index last = args.k - 1; last >= 0; --last) {
    const double distance = distances[0];
    const int index = indices[0];
    replace_farthest(distances, indices, last, distances[last * FW_LANES], indices[last * FW_LANES]);
    distances[last * FW_LANES] = distance;
    indices[last * FW_LANES] = index < 0 ? -1 : order[index];
  }
}

/// Counts each query's points into `ends`, or, given `found`, lists them up to there.
FW_KERNEL(search_ball, Index item, double beyond_squared, FW_IN(Node) nodes, FW_IN(Vec3d) points, FW_IN(int) order,
          FW_IN(Vec3d) queries, FW_OUT(Index) ends, FW_OUT(int) found) {
  const Vec3d query = queries[item];
  Index cursor = found && item > 0 ? ends[item - 1] : 0;
  for (int at = 0; (at = next_leaf_near(nodes, at, place_of(query), gap_limit(beyond_squared))) >= 0;
       at = nodes[at].next) {
    const Node leaf = nodes[at];
    for (int i = first_point(leaf); i < first_point(leaf) + leaf.count; ++i) {
      if (distance_squared(query, points[i]) >= beyond_squared) continue;
      if (found) found[cursor] = order[i];
      ++cursor;
    }
  }
  if (!found) ends[item] = cursor;
}

FW_KERNEL(apply_to_points, Index item, Affine map, FW_IN(Vec3d) points, FW_OUT(Vec3d) mapped) {
  mapped[item] = apply(map, points[item]);
}

}  // namespace fieldwalk
