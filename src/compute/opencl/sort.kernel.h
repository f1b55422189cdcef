// Each group takes one tile, a row of FW_LANES elements at a time.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::opencl {

enum { tile_size = 32 * FW_LANES, radix_bits = 8, radix = 1 << radix_bits };

/// Scans each tile on its own, and notes its sum.
FW_GROUP_KERNEL(scan_tiles, Index tile, Index count, FW_OUT(int) values, FW_OUT(int) tile_sums) {
  FW_SHARED int row[FW_LANES];
  int total = 0;
  for (Index start = tile * tile_size; start < min(count, (tile + 1) * tile_size); start += FW_LANES) {
    FW_EACH_LANE {
      row[lane] = start + lane < count ? values[start + lane] : 0;
    }
    sync_lanes();
    FW_EACH_LANE {
      int before = total;
      for (int other = 0; other < FW_LANES; ++other) before += other < lane ? row[other] : 0;
      if (start + lane < count) values[start + lane] = before;
    }
    for (int other = 0; other < FW_LANES; ++other) total += row[other];
    sync_lanes();
  }
  FW_EACH_LANE {
    if (lane == 0) tile_sums[tile] = total;
  }
}

FW_KERNEL(add_tile_offsets, Index item, FW_IN(int) tile_offsets, FW_OUT(int) values) {
  values[item] += tile_offsets[item / tile_size];
}

struct RadixPass {
  Index count, tiles;
  int shift;
  int scatter;  ///< 0 counts each tile's digits into `offsets`; 1 moves the pairs to the scanned offsets.
};

FW_GROUP_KERNEL(radix_pass, Index tile, RadixPass pass, FW_IN(Uint64) keys, FW_IN(int) values, FW_OUT(int) offsets,
                FW_OUT(Uint64) moved_keys, FW_OUT(int) moved_values) {
  FW_SHARED int cursors[radix];
  FW_SHARED int digits[FW_LANES];
  FW_EACH_LANE {
    for (int digit = lane; digit < radix; digit += FW_LANES)
      cursors[digit] = pass.scatter ? offsets[digit * pass.tiles + tile] : 0;
  }
  for (Index start = tile * tile_size; start < min(pass.count, (tile + 1) * tile_size); start += FW_LANES) {
    FW_EACH_LANE {
      digits[lane] = start + lane < pass.count ? (int)(keys[start + lane] >> pass.shift) & (radix - 1) : -1;
    }
    sync_lanes();
    int advance[FW_SLOTS];
    FW_EACH_LANE {
      int equal = 0;
      int earlier = 0;
      for (int other = 0; other < FW_LANES; ++other) {
        equal += digits[other] == digits[lane] ? 1 : 0;
        earlier += digits[other] == digits[lane] && other < lane ? 1 : 0;
      }
      advance[slot] = earlier == 0 && digits[lane] >= 0 ? equal : 0;
      if (pass.scatter && digits[lane] >= 0) {
        moved_keys[cursors[digits[lane]] + earlier] = keys[start + lane];
        moved_values[cursors[digits[lane]] + earlier] = values[start + lane];
      }
    }
    sync_lanes();
    FW_EACH_LANE {
      if (advance[slot] > 0) cursors[digits[lane]] += advance[slot];
    }
    sync_lanes();
  }
  if (pass.scatter) return;
  FW_EACH_LANE {
    for (int digit = lane; digit < radix; digit += FW_LANES) offsets[digit * pass.tiles + tile] = cursors[digit];
  }
}

}  // namespace fieldwalk::opencl
