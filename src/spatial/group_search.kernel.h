// The group k-nearest search: 32 queries walk the tree together, nearer child first.
//
// A lane keeps a few more than k candidates, sorted, in registers. Each is one integer: the top of its squared distance
// in single precision, and below that its place among the leaves that the group has seen. Few lanes want any one point,
// so new candidates wait until some lane has a batch, and then all lanes merge theirs at once (after Johnson, Douze and
// Jegou 2017). At the end they are ranked in doubles. A query whose k-th could have lost to a point that was turned
// away is left `unsure`, for the plain walk, and so is every query of a group that sees too many leaves.
#pragma once

#include "compute/lanes.shared.h"
#include "spatial/nearest.shared.h"
#include "spatial/sorting_networks.shared.h"

namespace fieldwalk {

enum {
  group_leaf_size = 16,
  max_visited_leaves = 255,
  candidate_tag_mask = 4095,
  max_deferred_nodes = 64,
  spare_candidates = 4,
  points_at_once = 4,
  no_key = 0x7fffffff
};

struct GroupSearchLists {
  Vec4 staged[group_leaf_size];  ///< From the leaf's centre, and then the bits of the point's number.
  int waiting[batch_keys * FW_LANES];
  int leaf_starts[max_visited_leaves], deferred[max_deferred_nodes];
  Votes votes;
};

struct GroupSearch {
  LaneVectors high, low;  ///< The queries' places.
  int selves[FW_SLOTS];
  int last_key[FW_SLOTS];
  int waiting;  ///< Each thread has its own count. So on a CPU a point waits in all the lanes if any wants it.
  int leaves;
  Uint32 omitted_after;  ///< How many numbers after its own a query omits.
  float widest_leaf;
};

FW_FN Place query_place(const GroupSearch* own, int slot) {
  const Place place = {lane_vector(&own->high, slot), lane_vector(&own->low, slot)};
  return place;
}

/// The lanes that may find a candidate in a node.
FW_FN Uint32 lanes_that_open(FW_LOCAL Votes* votes, const GroupSearch* own, Node node, float* gaps) {
  int needs[FW_SLOTS];
  FW_EACH_LANE {
    gaps[slot] = gap_squared(node, query_place(own, slot));
    needs[slot] = bits_of_float(gaps[slot]) <= own->last_key[slot];
  }
  return ballot(votes, needs);
}

/// Merges the candidates that wait into `keys`, which has `size` rows of FW_SLOTS.
FW_FN void admit_waiting(int size, int* keys, GroupSearch* own, FW_LOCAL GroupSearchLists* lists) {
  FW_EACH_LANE {
    int batch[batch_keys];
    FW_UNROLL for (int i = 0; i < batch_keys; ++i) {
      batch[i] = lists->waiting[i * FW_LANES + lane];
      lists->waiting[i * FW_LANES + lane] = no_key;
    }
    sort_batch(batch);
    merge_batch(size, keys + slot, batch);
    own->last_key[slot] = keys[(size - 1) * FW_SLOTS + slot];
  }
  own->waiting = 0;
}

/// A staged point waits in the lanes that it may be a candidate of. `offsets` lead from the leaf to the queries.
FW_FN void offer_staged(GroupSearch* own, FW_LOCAL GroupSearchLists* lists, const LaneVectors* offsets, int j,
                        bool omits) {
  const Vec4 point = lists->staged[j];
  const int row = own->waiting * FW_LANES;
  const int tag = own->leaves * group_leaf_size + j;
  int enters = 0;
  FW_EACH_LANE {
    const Vec3 offset = xyz(point) - lane_vector(offsets, slot);
    int key = (bits_of_float(dot(offset, offset)) & ~(int)candidate_tag_mask) | tag;
    const Uint32 after_self = bits_of_float(point.w) - own->selves[slot];
    if (omits) key = after_self <= own->omitted_after ? (int)no_key : key;
    lists->waiting[row + lane] = key;
    enters |= key < own->last_key[slot] ? 1 : 0;
  }
  own->waiting += enters;
}

/// Without `order`, no point is omitted.
FW_FN void visit_leaf(int size, int* keys, GroupSearch* own, FW_LOCAL GroupSearchLists* lists, Node leaf,
                      FW_IN(Vec3d) points, FW_IN(int) order) {
  LaneVectors offsets;
  sync_lanes();
  FW_EACH_LANE {
    if (lane >= group_leaf_size) break;
    const int point = first_point(leaf) + lane;
    lists->staged[lane] = lane < leaf.count
                              ? vec4(to_vec3(points[point] - centre_of(leaf)), float_of_bits(order ? order[point] : 0))
                              : vec4(vec3(INFINITY, 0, 0), 0);
    if (lane == 0) lists->leaf_starts[own->leaves] = first_point(leaf);
  }
  sync_lanes();
  FW_EACH_LANE {
    set_lane_vector(&offsets, slot, offset_between(centre_place(leaf), query_place(own, slot)));
  }
  for (int first = 0; first < leaf.count; first += points_at_once) {
    if (order) {
      FW_UNROLL for (int j = 0; j < points_at_once; ++j) offer_staged(own, lists, &offsets, first + j, true);
    } else {
      FW_UNROLL for (int j = 0; j < points_at_once; ++j) offer_staged(own, lists, &offsets, first + j, false);
    }
    const int is_full = own->waiting + points_at_once > batch_keys;
    if (FW_SLOTS == 1 ? ballot(&lists->votes, &is_full) != 0 : is_full != 0) admit_waiting(size, keys, own, lists);
  }
  ++own->leaves;
  own->widest_leaf = max(own->widest_leaf, largest_component(unpack(leaf.extent)));
}

/// Returns whether the walk came to its end.
FW_FN bool traverse_as_group(int size, int* keys, GroupSearch* own, FW_LOCAL GroupSearchLists* lists, FW_IN(Node) nodes,
                             FW_IN(Vec3d) points, FW_IN(int) order) {
  float gaps[FW_SLOTS], other_gaps[FW_SLOTS];
  int depth = 0;
  for (int at = 0; at >= 0;) {
    if (own->leaves == max_visited_leaves || depth == max_deferred_nodes) return false;
    const Node node = nodes[at];
    at = -1;
    if (is_leaf(node)) {
      visit_leaf(size, keys, own, lists, node, points, order);
    } else {
      const Uint32 first = lanes_that_open(&lists->votes, own, nodes[node.more], gaps);
      const Uint32 second = lanes_that_open(&lists->votes, own, nodes[node.more + 1], other_gaps);
      int prefers_second[FW_SLOTS];
      FW_EACH_LANE {
        prefers_second[slot] = other_gaps[slot] < gaps[slot];
      }
      const int ahead =
          2 * count_bits(ballot(&lists->votes, prefers_second) & second) > count_bits(first | second) ? 1 : 0;
      if (first | second) at = node.more + ahead;
      if (ahead ? first : second) {
        sync_lanes();
        FW_EACH_LANE {
          if (lane == 0) lists->deferred[depth] = node.more + 1 - ahead;
        }
        sync_lanes();
        ++depth;
      }
    }
    while (at < 0 && depth > 0) {
      const int deferred = lists->deferred[--depth];
      if (lanes_that_open(&lists->votes, own, nodes[deferred], gaps)) at = deferred;
    }
  }
  return true;
}

/// The squared distance within which a place has `count` points, if the node has so many.
FW_FN float enclosing_square(Node node, Place place, int count) {
  const Vec3 corner = fabs(offset_between(place, centre_place(node))) + unpack(node.extent);
  return node.count >= count ? dot(corner, corner) : INFINITY;
}

/// Gives each lane a first bound, from small nodes near the first query and the last. Without one, the lanes beyond a
/// jump in the queries' order would open every node that the others lead to.
FW_FN void set_first_bounds(GroupSearch* own, FW_LOCAL GroupSearchLists* lists, FW_IN(Node) nodes, int count,
                            double beyond_squared) {
  FW_EACH_LANE {
    if (lane % (FW_LANES - 1) == 0) lists->deferred[lane % 2] = likely_node(nodes, query_place(own, slot), count);
  }
  sync_lanes();
  const Node first = nodes[lists->deferred[0]];
  const Node last = nodes[lists->deferred[1]];
  const float limit = (float)min(beyond_squared, 1e38);
  FW_EACH_LANE {
    const Place place = query_place(own, slot);
    const float bound = min(limit, min(enclosing_square(first, place, count), enclosing_square(last, place, count)));
    own->last_key[slot] = bits_of_float(bound * 1.002f) | candidate_tag_mask;
  }
}

/// Puts a point into a sorted list of `found`, which it nearly always follows. The k + 1-th falls off the end.
FW_FN void insert_ranked(FW_OUT(double) distances, FW_OUT(int) indices, int found, int k, double distance, int point) {
  Index rank = found;
  for (; rank > 0 && is_farther(distances, indices, rank - 1, distance, point); --rank) {
    if (rank == k) continue;
    distances[rank * FW_LANES] = distances[(rank - 1) * FW_LANES];
    indices[rank * FW_LANES] = indices[(rank - 1) * FW_LANES];
  }
  if (rank == k) return;
  distances[rank * FW_LANES] = distance;
  indices[rank * FW_LANES] = point;
}

/// Fills up a list, and gives it the points' own numbers if no point from `turned_away` on can belong in it.
FW_FN void finish_list(FW_OUT(double) distances,
                       FW_OUT(int) indices, int found, NearestArgs args, float rejected_distance, FW_IN(int) order) {
  for (Index rank = found; rank < args.k; ++rank) {
    distances[rank * FW_LANES] = args.beyond_squared;
    indices[rank * FW_LANES] = -1;
  }
  number_as_given(indices, args.k, order);
  if (!(sqrt((float)distances[(Index)(args.k - 1) * FW_LANES]) * 1.000004f < rejected_distance)) indices[0] = unsure;
}

/// Queries take their turns in the order given, if there is one.
FW_FN Index query_at(FW_IN(int) query_order, Index turn) { return query_order ? query_order[turn] : turn; }

#define FW_GROUP_SEARCH_PARAMETERS                                                                            \
  NearestArgs args, ScreenRules rules, Index count, FW_IN(Node) nodes, FW_IN(Vec3d) points, FW_IN(int) order, \
      FW_IN(Vec3d) queries, FW_IN(int) query_order, FW_IN(int) selves, FW_OUT(double) distances, FW_OUT(int) indices

/// Without `selves`, nothing is omitted. The rules may omit a query itself, or all from it on.
FW_FN void group_search(int size, int* keys, FW_LOCAL GroupSearchLists* lists, Index group,
                        FW_GROUP_SEARCH_PARAMETERS) {
  // Ranks that are not needed are held by negative keys, so that the last one stays where the compiler knows it.
  const int unused = size - args.k - spare_candidates;
  GroupSearch own;
  own.waiting = own.leaves = 0;
  own.omitted_after = rules.omitted == omit_self ? 0 : no_key;
  own.widest_leaf = 0;
  FW_EACH_LANE {
    const Index item = query_at(query_order, min(group * FW_LANES + lane, count - 1));
    const Place place = place_of(queries[item]);
    set_lane_vector(&own.high, slot, place.high);
    set_lane_vector(&own.low, slot, place.low);
    own.selves[slot] = selves ? selves[item] : 0;
  }
  // Where later points are omitted the bound is a guess. If it is too near, the query is left unsure.
  set_first_bounds(&own, lists, nodes, (rules.omitted == omit_later ? 3 : 1) * (args.k + spare_candidates + 1),
                   args.beyond_squared);
  int empty[FW_SLOTS];
  FW_EACH_LANE {
    empty[slot] = own.last_key[slot];
    FW_UNROLL_ON_GPU for (int rank = 0; rank < size; ++rank) keys[rank * FW_SLOTS + slot] =
        rank < unused ? -1 : empty[slot];
    for (int i = 0; i < batch_keys; ++i) lists->waiting[i * FW_LANES + lane] = no_key;
  }
  const bool is_whole = traverse_as_group(size, keys, &own, lists, nodes, points, selves ? order : FW_NULL);
  admit_waiting(size, keys, &own, lists);

  FW_EACH_LANE {
    if (group * FW_LANES + lane >= count) continue;
    const Index item = query_at(query_order, group * FW_LANES + lane);
    const Index at = interleaved(item, 0, args.k);
    const Vec3d query = queries[item];
    const Screen screen = open_screen(rules, order, FW_NULL, own.selves[slot], FW_NULL);
    int found = 0;
    FW_UNROLL_ON_GPU for (int rank = 0; rank < size; ++rank) {
      const int key = keys[rank * FW_SLOTS + slot];
      if (key < 0 || key >= empty[slot]) continue;
      const int point = lists->leaf_starts[(key & candidate_tag_mask) / group_leaf_size] + key % group_leaf_size;
      const Vec3d offset = points[point] - query;
      const double distance =
          selves ? screened_distance(&screen, offset, point, args.beyond_squared) : dot(offset, offset);
      if (distance >= args.beyond_squared) continue;
      insert_ranked(distances + at, indices + at, found, args.k, distance, point);
      found = min(found + 1, args.k);
    }
    const float rejected_distance =
        sqrt(float_of_bits(own.last_key[slot] & ~(int)candidate_tag_mask)) - 1e-6f * own.widest_leaf;
    finish_list(distances + at, indices + at, found, args, is_whole ? rejected_distance : 0.0f, order);
  }
}

#define FW_GROUP_SEARCH(max_k)                                                                                     \
  FW_SHARED GroupSearchLists lists;                                                                                \
  int keys[((max_k) + spare_candidates) * FW_SLOTS];                                                               \
  group_search((max_k) + spare_candidates, keys, &lists, group, args, rules, count, nodes, points, order, queries, \
               query_order, selves, distances, indices)

FW_GROUP_KERNEL(group_search_16, Index group, FW_GROUP_SEARCH_PARAMETERS) { FW_GROUP_SEARCH(16); }
FW_GROUP_KERNEL(group_search_24, Index group, FW_GROUP_SEARCH_PARAMETERS) { FW_GROUP_SEARCH(24); }
FW_GROUP_KERNEL(group_search_64, Index group, FW_GROUP_SEARCH_PARAMETERS) { FW_GROUP_SEARCH(64); }

}  // namespace fieldwalk
