// Sorts each block's realisations, and takes their statistics. Each lane takes a block. A group takes batches of blocks
// in turn, and copies their columns of grades into its part of `scratch`, which stays in the cache.
#pragma once

#include "base/statistics.shared.h"
#include "geo/reserves/reserves.shared.h"

namespace fieldwalk::geo {

struct SummaryArgs {
  Index blocks, groups;
  int rows, cutoffs, is_categorical;
};

enum { pairs_at_once = 4 };

/// Orders the rows `lows` against those `d` further on. All are read before any is written, so the reads overlap, and a
/// pair may be named twice.
FW_FN void order_rows(FW_GLOBAL float* columns, const int* lows, int d) {
  FW_EACH_LANE {
    float a[pairs_at_once], b[pairs_at_once];
    FW_UNROLL for (int j = 0; j < pairs_at_once; ++j) {
      a[j] = columns[(Index)lows[j] * FW_LANES + lane];
      b[j] = columns[(Index)(lows[j] + d) * FW_LANES + lane];
    }
    FW_UNROLL for (int j = 0; j < pairs_at_once; ++j) {
      columns[(Index)lows[j] * FW_LANES + lane] = min(a[j], b[j]);
      columns[(Index)(lows[j] + d) * FW_LANES + lane] = max(a[j], b[j]);
    }
  }
}

/// One pass of the merge exchange: the rows whose bit `p` is `r`, against those `d` further on.
FW_FN void exchange_rows(FW_GLOBAL float* columns, int rows, int p, int r, int d) {
  for (int i = r; i + d < rows;) {
    int lows[pairs_at_once];
    FW_UNROLL for (int j = 0; j < pairs_at_once; ++j) {
      lows[j] = j == 0 || i + d < rows ? i : lows[0];
      i += ((i + 1) & p) == r ? 1 : p + 1;
    }
    order_rows(columns, lows, d);
  }
}

/// Batcher's merge exchange. Its comparisons do not depend on the values, so the lanes stay in step.
FW_FN void sort_columns(FW_GLOBAL float* columns, int rows) {
  int top = 1;
  while (2 * top < rows) top *= 2;
  for (int p = top; p > 0; p /= 2) {
    for (int q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) exchange_rows(columns, rows, p, r, d);
  }
}

FW_FN float column_percentile(FW_IN(float) column, int rows, double percent) {
  const PercentilePlace place = percentile_place(rows, percent);
  return (float)percentile_between(place, column[place.below * FW_LANES], column[place.above * FW_LANES]);
}

/// For each block and cutoff, the fraction of the realisations in which it counts.
FW_FN void find_probabilities(SummaryArgs args, FW_IN(double) cutoffs, FW_IN(float) columns, Index first,
                              FW_OUT(float) probabilities) {
  for (int c = 0; c < args.cutoffs; ++c) {
    const double cutoff = cutoffs[c];
    double counts[FW_SLOTS];
    FW_EACH_LANE {
      counts[slot] = 0;
    }
    for (Index row = 0; row < args.rows; ++row) {
      FW_EACH_LANE {
        counts[slot] += counts_at(columns[row * FW_LANES + lane], cutoff, args.is_categorical) ? 1.0 : 0.0;
      }
    }
    FW_EACH_LANE {
      if (first + lane < args.blocks)
        probabilities[(first + lane) * args.cutoffs + c] = (float)(counts[slot] / args.rows);
    }
  }
}

FW_FN void find_statistics(SummaryArgs args, FW_IN(float) sorted, Index first, FW_OUT(BlockStatistics) statistics) {
  double sums[FW_SLOTS], squares[FW_SLOTS];
  FW_EACH_LANE {
    sums[slot] = 0;
    squares[slot] = 0;
  }
  for (Index row = 0; row < args.rows; ++row) {
    FW_EACH_LANE {
      const double excess = (double)sorted[row * FW_LANES + lane] - sorted[lane];
      sums[slot] += excess;
      squares[slot] += excess * excess;
    }
  }
  FW_EACH_LANE {
    FW_IN(float) column = sorted + lane;
    const BlockStatistics block = {(float)(column[0] + sums[slot] / args.rows),
                                   (float)(max(squares[slot] - sums[slot] * sums[slot] / args.rows, 0.0) / args.rows),
                                   column_percentile(column, args.rows, 10), column_percentile(column, args.rows, 50),
                                   column_percentile(column, args.rows, 90)};
    if (first + lane < args.blocks) statistics[first + lane] = block;
  }
}

FW_GROUP_KERNEL(summarise_blocks, Index group, SummaryArgs args, FW_IN(double) cutoffs, FW_IN(float) grades,
                FW_OUT(float) scratch, FW_OUT(BlockStatistics) statistics, FW_OUT(float) probabilities) {
  FW_OUT(float) columns = scratch + group * args.rows * FW_LANES;
  for (Index first = group * FW_LANES; first < args.blocks; first += args.groups * FW_LANES) {
    for (Index row = 0; row < args.rows; ++row) {
      FW_EACH_LANE {
        columns[row * FW_LANES + lane] = grades[row * args.blocks + min(first + lane, args.blocks - 1)];
      }
    }
    find_probabilities(args, cutoffs, columns, first, probabilities);
    // A block that a realisation leaves outside all the domains has no grade there.
    for (Index row = 0; row < args.rows; ++row) {
      FW_EACH_LANE {
        const float grade = columns[row * FW_LANES + lane];
        columns[row * FW_LANES + lane] = fabs(grade) < INFINITY ? grade : 0.0f;
      }
    }
    sort_columns(columns, args.rows);
    find_statistics(args, columns, first, statistics);
  }
}

}  // namespace fieldwalk::geo
