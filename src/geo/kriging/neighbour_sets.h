// Finds the targets that have the same neighbours, and so the same kriging matrix. In a fine model most do.
#pragma once

#include "spatial/search.h"

namespace fieldwalk::geo {

/// A set is some targets with the same neighbours. Which targets share one depends on the tile, but a list's order does
/// not, so nor do the results.
struct NeighbourSets {
  Buffer<int> lists;    ///< A row for each target: its neighbours in rising order, and then -1.
  Buffer<int> ranks;    ///< Of those in the search's list. Empty unless they were asked for.
  Buffer<int> members;  ///< The targets, set by set.
  Buffer<int> starts;   ///< Of each set among the members, and then their end.
  Buffer<int> order;    ///< The sets, from the largest, so that a group's lanes have about the same work.
};

NeighbourSets find_neighbour_sets(const Nearest& nearest, Index targets, bool wants_ranks);

}  // namespace fieldwalk::geo
