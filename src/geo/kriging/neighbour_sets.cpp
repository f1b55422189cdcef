#include "geo/kriging/neighbour_sets.h"

#include <bit>

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "geo/kriging/neighbour_sets.kernel.h"

namespace fieldwalk::geo {

NeighbourSets find_neighbour_sets(const Nearest& nearest, Index targets, bool wants_ranks) {
  Device& device = nearest.indices.device();
  NeighbourSets sets{.lists = {device, targets * nearest.k}, .members = sequence(device, targets)};
  if (wants_ranks) sets.ranks = {device, sets.lists.size()};
  Buffer<Uint64> keys(device, targets);
  launch(device, sort_neighbours, ceil_div(targets, FW_LANES), targets, nearest.k, nearest.indices, sets.lists,
         sets.ranks, keys);
  sort_pairs(keys, sets.members, {.end = 32 + static_cast<int>(std::bit_width(Uint32(nearest.k)))});
  Buffer<int> ends(device, targets);
  launch(device, mark_ends_of_sets, targets, targets, nearest.k, keys, sets.members, sets.lists, ends);
  sets.starts = number_runs(ends);
  sets.order = sequence(device, sets.starts.size() - 1);
  keys = {device, sets.order.size()};
  launch(device, key_sets_by_size, keys.size(), sets.starts, keys);
  sort_pairs(keys, sets.order, {.end = static_cast<int>(std::bit_width(Uint32{max_members}))});
  return sets;
}

}  // namespace fieldwalk::geo
