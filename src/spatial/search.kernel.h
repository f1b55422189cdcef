// The plain nearest-neighbour and ball searches, with a thread for each query.
#pragma once

#include "spatial/nearest.shared.h"

namespace fieldwalk {

FW_KERNEL(search_nearest, Index item, NearestArgs args, FW_IN(Node) nodes, FW_IN(Vec3d) points, FW_IN(int) order,
          FW_IN(Vec3d) queries, FW_OUT(double) distances, FW_OUT(int) indices) {
  const Index at = interleaved(item, 0, args.k);
  if (args.has_group_results && indices[at] != unsure) return;
  list_nearest(within_group_results(args, distances + at), nodes, points, queries[item], FW_NULL, distances + at,
               indices + at);
  number_as_given(indices + at, args.k, order);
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

struct NeighbourRows {
  int wanted, found;  ///< For each query.
  Index missing;
  double bound;
};

/// `order` says which query each row of the search was.
FW_KERNEL(export_neighbours, Index item, NeighbourRows rows, FW_IN(int) order, FW_IN(double) squares, FW_IN(int) found,
          FW_OUT(double) distances, FW_OUT(Index) indices) {
  const Index query = item / rows.wanted;
  const int rank = (int)(item - query * rows.wanted);
  const Index from = interleaved(query, rank, rows.found);
  const int index = rank < rows.found ? found[from] : -1;
  const double distance = index >= 0 ? sqrt(squares[from]) : INFINITY;
  const Index to = (Index)order[query] * rows.wanted + rank;
  distances[to] = distance < rows.bound ? distance : INFINITY;
  indices[to] = distance < rows.bound ? index : rows.missing;
}

FW_KERNEL(apply_to_points, Index item, Affine map, FW_IN(Vec3d) points, FW_OUT(Vec3d) mapped) {
  mapped[item] = apply(map, points[item]);
}

}  // namespace fieldwalk
