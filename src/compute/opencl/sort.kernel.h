// Each group takes one tile, a row of FW_LANES elements at a time.
#pragma once

#include "compute/lanes.shared.h"

namespace fieldwalk::opencl {

enum { tile_size = 32 * FW_LANES, radix_bits = 8, radix = 1 << radix_bits };

/// Scans each tile on its own, and notes its sum.
FW_GROUP_KERNEL(scan_tiles, Index tile, Index count, FW_OUT(int) values, FW_OUT(int) tile_sums) {
  // A lane sums a row of its own. The padding puts the rows into different banks.
  FW_SHARED int rows[FW_LANES][FW_LANES + 1];
  const Index first = tile * tile_size;
  FW_EACH_LANE {
    FW_UNROLL for (int row = 0; row < FW_LANES; ++row) {
      const Index i = first + (Index)row * FW_LANES + lane;
      rows[row][lane] = i < count ? values[i] : 0;
    }
  }
  sync_lanes();
  FW_EACH_LANE {
    int sum = 0;
    for (int column = 0; column <= FW_LANES; ++column) {
      const int value = column < FW_LANES ? rows[lane][column] : 0;
      rows[lane][column] = sum;
      sum += value;
    }
  }
  sync_lanes();
  FW_EACH_LANE {
    int total = 0;
    for (int row = 0; row < FW_LANES; ++row) {
      const Index i = first + (Index)row * FW_LANES + lane;
      if (i < count) values[i] = total + rows[row][lane];
      total += rows[row][FW_LANES];
    }
    if (lane == 0) tile_sums[tile] = total;
  }
}

FW_KERNEL(add_tile_offsets, Index item, FW_IN(int) tile_offsets, FW_OUT(int) values) {
  values[item] += tile_offsets[item / tile_size];
}

struct RadixPass {
  Index count, tiles;
  int shift;
};

/// For each lane, the lanes among `present` that have its digit.
FW_FN void find_peers(FW_LOCAL Votes* votes, const int* digits, Uint32 present, Uint32* peers) {
  FW_EACH_LANE {
    peers[slot] = present;
  }
  FW_UNROLL for (int bit = 0; bit < radix_bits; ++bit) {
    int is_set[FW_SLOTS];
    FW_EACH_LANE {
      is_set[slot] = digits[slot] >> bit & 1;
    }
    const Uint32 set = ballot(votes, is_set);
    FW_EACH_LANE {
      peers[slot] &= is_set[slot] ? set : ~set;
    }
  }
}

/// Ranks each element among those of its tile with the same digit, and counts each digit.
FW_FN void rank_tile(FW_LOCAL Votes* votes, FW_LOCAL int* counts, FW_LOCAL const Byte* digits, FW_LOCAL short* ranks,
                     int size) {
  for (int start = 0; start < size; start += FW_LANES) {
    int own[FW_SLOTS];
    Uint32 peers[FW_SLOTS];
    FW_EACH_LANE {
      own[slot] = digits[min(start + lane, size - 1)];
    }
    find_peers(votes, own, size - start < FW_LANES ? (1U << (size - start)) - 1 : ~0U, peers);
    FW_EACH_LANE {
      ranks[start + lane] = (short)(counts[own[slot]] + lanes_before(peers[slot], lane));
    }
    sync_lanes();
    FW_EACH_LANE {
      if (lowest_bit(peers[slot]) == lane) counts[own[slot]] += count_bits(peers[slot]);
    }
    sync_lanes();
  }
}

FW_FN void load_digits(FW_LOCAL Byte* digits, FW_IN(Uint64) keys, int size, int shift) {
  FW_EACH_LANE {
    FW_UNROLL for (int row = 0; row < tile_size / FW_LANES; ++row) digits[row * FW_LANES + lane] =
        (Byte)(keys[min(row * FW_LANES + lane, size - 1)] >> shift);
  }
  sync_lanes();
}

/// Turns the counts of the digits into their starts within the tile.
FW_FN void scan_counts(FW_LOCAL int* counts, FW_LOCAL int* totals) {
  enum { each = (int)radix / FW_LANES };
  sync_lanes();
  FW_EACH_LANE {
    int total = 0;
    for (int digit = lane * each; digit < (lane + 1) * each; ++digit) total += counts[digit];
    totals[lane] = total;
  }
  sync_lanes();
  FW_EACH_LANE {
    int start = 0;
    for (int other = 0; other < FW_LANES; ++other) start += other < lane ? totals[other] : 0;
    for (int digit = lane * each; digit < (lane + 1) * each; ++digit) {
      const int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
  }
  sync_lanes();
}

/// Lists a tile's elements by their digits, so that the moves are in runs. A turn is a rank among those of its digit,
/// times the tile's size, plus a place in the tile.
FW_GROUP_KERNEL(order_digits, Index tile, RadixPass pass, FW_IN(Uint64) keys, FW_OUT(int) offsets, FW_OUT(int) turns) {
  FW_SHARED Votes votes;
  FW_SHARED int counts[radix], totals[FW_LANES];
  FW_SHARED Byte digits[tile_size];
  FW_SHARED short own_ranks[tile_size], sources[tile_size];
  const int size = (int)min(pass.count - tile * tile_size, (Index)tile_size);
  FW_EACH_LANE {
    for (int digit = lane; digit < radix; digit += FW_LANES) counts[digit] = 0;
  }
  load_digits(digits, keys + tile * tile_size, size, pass.shift);
  rank_tile(&votes, counts, digits, own_ranks, size);
  FW_ALONG_ROW(digit, radix) offsets[digit * pass.tiles + tile] = counts[digit];
  scan_counts(counts, totals);
  FW_ALONG_ROW(i, size) sources[counts[digits[i]] + own_ranks[i]] = (short)i;
  sync_lanes();
  FW_ALONG_ROW(i, size) turns[tile * tile_size + i] = own_ranks[sources[i]] * tile_size + sources[i];
}

/// `offsets` are the scanned counts.
FW_KERNEL(move_pairs, Index item, RadixPass pass, FW_IN(Uint64) keys, FW_IN(int) values, FW_IN(int) offsets,
          FW_IN(int) turns, FW_OUT(Uint64) moved_keys, FW_OUT(int) moved_values) {
  const Index tile = item / tile_size;
  const Index source = tile * tile_size + turns[item] % tile_size;
  const Uint64 key = keys[source];
  const int place = offsets[(Byte)(key >> pass.shift) * pass.tiles + tile] + turns[item] / tile_size;
  moved_keys[place] = key;
  moved_values[place] = values[source];
}

}  // namespace fieldwalk::opencl
