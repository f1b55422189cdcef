#pragma once

#include "compute/dialect.h"

namespace fieldwalk::geo {

enum { blocks_per_span = 4096 };

struct TallyArgs {
  Index blocks, spans;
  int cutoffs;
};

/// A group takes one span of one row of grades, which are `singles` or `doubles`. For each row and cutoff it adds to
/// two rows of `partials`: the count of blocks at or above the cutoff, and the sum of their grades.
FW_GROUP_KERNEL(tally_grades, Index group, TallyArgs args, FW_IN(double) cutoffs, FW_IN(float) singles,
                FW_IN(double) doubles, FW_OUT(double) partials) {
  const Index row = group / args.spans;
  const Index span = group % args.spans;
  const Index end = min(args.blocks, (span + 1) * blocks_per_span);
  for (int c = 0; c < args.cutoffs; ++c) {
    const double cutoff = cutoffs[c];
    double counts[FW_SLOTS], sums[FW_SLOTS];
    FW_EACH_LANE {
      counts[slot] = 0;
      sums[slot] = 0;
    }
    for (Index first = span * blocks_per_span; first < end; first += FW_LANES) {
      FW_EACH_LANE {
        if (first + lane >= end) continue;
        const Index at = row * args.blocks + first + lane;
        const double grade = singles ? (double)singles[at] : doubles[at];
        counts[slot] += grade >= cutoff ? 1.0 : 0.0;
        sums[slot] += grade >= cutoff ? grade : 0.0;
      }
    }
    const Index out = (2 * (row * args.cutoffs + c) * args.spans + span) * FW_LANES;
    FW_EACH_LANE {
      partials[out + lane] = counts[slot];
      partials[out + args.spans * FW_LANES + lane] = sums[slot];
    }
  }
}

}  // namespace fieldwalk::geo
