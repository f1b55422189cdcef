// Sorts and hashes each target's neighbours, and cuts the targets into sets that have the same ones.
#pragma once

#include "compute/interleaved.shared.h"

namespace fieldwalk::geo {

FW_FN Uint32 scrambled(Uint32 number) {
  const Uint32 once = (number + 1) * 0x9E3779B1U;
  const Uint32 twice = (once ^ once >> 15) * 0x85EBCA6BU;
  return twice ^ twice >> 13;
}

/// A group puts lists of up to this length in order among its lanes, since a GPU is slow at scattered stores.
enum { longest_staged_list = 32 };

struct StagedLists {
  int samples[longest_staged_list * FW_LANES];
  Byte ranks[longest_staged_list * FW_LANES];
};

/// Each lane's count of the neighbours that are lower than its sample. The missing ones stay where they are.
FW_FN void find_places(int* places, const int* samples, FW_IN(int) own, int rank, int k) {
  FW_EACH_LANE {
    places[slot] = 0;
  }
  for (Index other = 0; other < k; ++other) {
    FW_EACH_LANE {
      places[slot] += (Uint32)own[other * FW_LANES + lane] < (Uint32)samples[slot] ? 1 : 0;
    }
  }
  FW_EACH_LANE {
    places[slot] = samples[slot] >= 0 ? places[slot] : rank;
  }
}

FW_FN void store_staged_lists(FW_LOCAL const StagedLists* staged, Index first, int count, FW_OUT(int) lists,
                              FW_OUT(int) ranks) {
  sync_lanes();
  for (int done = 0; done < count; done += FW_LANES) {
    FW_EACH_LANE {
      if (done + lane >= count) continue;
      lists[first + done + lane] = staged->samples[done + lane];
      if (ranks) ranks[first + done + lane] = staged->ranks[done + lane];
    }
  }
}

/// A key has the count of neighbours above their hash, so that systems of one size come together.
FW_GROUP_KERNEL(sort_neighbours, Index group, Index targets, int k, FW_IN(int) neighbours, FW_OUT(int) lists,
                FW_OUT(int) ranks, FW_OUT(Uint64) keys) {
  FW_SHARED StagedLists staged;
  const Index first = group * FW_LANES;
  const int lanes = (int)min(targets - first, (Index)FW_LANES);
  FW_IN(int) own = neighbours + first * k;
  Uint32 hashes[FW_SLOTS], counts[FW_SLOTS];
  FW_EACH_LANE {
    hashes[slot] = counts[slot] = 0;
  }
  for (int rank = 0; rank < k; ++rank) {
    int samples[FW_SLOTS], places[FW_SLOTS];
    FW_EACH_LANE {
      samples[slot] = own[(Index)rank * FW_LANES + lane];
      hashes[slot] += scrambled(samples[slot]);
      counts[slot] += samples[slot] >= 0 ? 1 : 0;
    }
    find_places(places, samples, own, rank, k);
    FW_EACH_LANE {
      if (lane >= lanes) continue;
      const Index at = (Index)lane * k + places[slot];
      if (k <= longest_staged_list) {
        staged.samples[at] = samples[slot];
        staged.ranks[at] = (Byte)rank;
        continue;
      }
      lists[first * k + at] = samples[slot];
      if (ranks) ranks[first * k + at] = rank;
    }
  }
  if (k <= longest_staged_list) store_staged_lists(&staged, first * k, lanes * k, lists, ranks);
  FW_EACH_LANE {
    if (lane < lanes) keys[first + lane] = (Uint64)counts[slot] << 32 | hashes[slot];
  }
}

/// More targets than this make several sets, so that no lane works long after the others.
enum { max_members = 64 };

/// The lists themselves are compared, since two may have one hash.
FW_KERNEL(mark_ends_of_sets, Index item, Index targets, int k, FW_IN(Uint64) keys, FW_IN(int) members, FW_IN(int) lists,
          FW_OUT(int) ends) {
  ends[item] = 1;
  if (item + 1 == targets || (item + 1) % max_members == 0 || keys[item] != keys[item + 1]) return;
  FW_IN(int) own = lists + (Index)members[item] * k;
  FW_IN(int) next = lists + (Index)members[item + 1] * k;
  int differences = 0;
  for (int place = 0; place < k; ++place) differences |= own[place] ^ next[place];
  if (differences == 0) ends[item] = 0;
}

FW_KERNEL(key_sets_by_size, Index item, FW_IN(int) starts, FW_OUT(Uint64) keys) {
  keys[item] = max_members - (starts[item + 1] - starts[item]);
}

}  // namespace fieldwalk::geo
