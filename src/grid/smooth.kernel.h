// Separable convolution, and implicit diffusion along lines by the tridiagonal algorithm.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

/// A sum of products, or a minimum of sums.
enum { ordinary_convolution, infimal_convolution };

/// Where the taps of a row's voxels lie: `stride` apart, for so many steps behind and ahead. Along the row, each lane
/// tests for the ends itself.
struct RowTaps {
  Index stride;
  int behind, ahead;
  int length, is_along_row;
};

/// Convolves a row's voxels from `first`, one in each lane. `is_inner` says that no lane's taps leave the row's ends.
FW_FN void convolve_lanes(int kind, bool is_inner, RowTaps taps, int first, int radius, FW_IN(float) weights,
                          FW_IN(float) row, FW_OUT(float) smoothed) {
  const int left = taps.length - first;
  const float own_weight = kind == ordinary_convolution ? weights[0] : 1.0f;
  const float first_value = row[0];
  const float last_value = row[taps.length - 1];
  float sums[FW_SLOTS];
  FW_EACH_LANE {
    sums[slot] = is_inner || lane < left ? own_weight * row[first + lane] : 0.0f;
  }
  Index before = first;
  Index after = first;
  for (int step = 1; step <= radius; ++step) {
    const int along = step * taps.is_along_row;
    before -= step <= taps.behind ? taps.stride : 0;
    after += step <= taps.ahead ? taps.stride : 0;
    const float weight = weights[step];
    // Without a second exit, GCC jams two steps into one loop, which it then fails to vectorise.
    if (weight == 0) break;
    FW_EACH_LANE {
      const float low = is_inner | ((first + lane >= along) & (lane < left)) ? row[before + lane] : first_value;
      const float high = is_inner | (lane + along < left) ? row[after + lane] : last_value;
      sums[slot] =
          kind == ordinary_convolution ? sums[slot] + weight * (low + high) : min(sums[slot], weight + min(low, high));
    }
  }
  FW_EACH_LANE {
    if (is_inner || lane < left) smoothed[first + lane] = sums[slot];
  }
}

/// A group takes a row along x. `weights` runs from the centre outwards.
FW_GROUP_KERNEL(convolve_axis, Index group, int kind, Int3 size, Int3 axis, int radius, FW_IN(float) weights,
                FW_IN(float) values, FW_OUT(float) smoothed) {
  const int place = (int)(group % size.y) * axis.y + (int)(group / size.y) * axis.z;
  const int last = size.y * axis.y + size.z * axis.z - 1;
  const int reach = radius * axis.x;
  const RowTaps taps = {voxel_index(size, axis), axis.x != 0 ? radius : place, axis.x != 0 ? radius : last - place,
                        size.x, axis.x};
  FW_IN(float) row = values + group * size.x;
  FW_OUT(float) to = smoothed + group * size.x;
  for (int next = 0; next < size.x; next += FW_LANES) {
    // Across the rows, it is quicker to do the last voxels twice than to test for the end.
    const int first = axis.x == 0 ? max(min(next, size.x - FW_LANES), 0) : next;
    const bool is_inner = first >= reach && first + FW_LANES + reach <= size.x;
    // Each case is compiled by itself, without the tests.
    if (kind == infimal_convolution) {
      convolve_lanes(infimal_convolution, false, taps, first, radius, weights, row, to);
    } else if (is_inner) {
      convolve_lanes(ordinary_convolution, true, taps, first, radius, weights, row, to);
    } else {
      convolve_lanes(ordinary_convolution, false, taps, first, radius, weights, row, to);
    }
  }
}

FW_KERNEL(choose_by_level, Index item, float level, float below, float otherwise, FW_IN(float) values,
          FW_OUT(float) chosen) {
  chosen[item] = values[item] >= level ? otherwise : below;
}

struct LineArgs {
  Index lines, stride;
  int length;
  float coupling;
  int is_first_axis;
};

/// Solves (1 - coupling Laplacian) u = values along one line in each lane by Thomas's algorithm, and adds a third of u
/// to `mean`. All lines share one matrix, whose inverse pivots the host supplies.
FW_GROUP_KERNEL(diffuse_lines, Index group, LineArgs args, FW_IN(float) pivots, FW_IN(float) values,
                FW_OUT(float) scratch, FW_OUT(float) mean) {
  Index start[FW_SLOTS];
  float carried[FW_SLOTS];
  const int used = (int)min((Index)FW_LANES, args.lines - group * FW_LANES);
  FW_OUT(float) eliminated = scratch + group * FW_LANES * args.length;
  FW_EACH_LANE {
    const Index line = group * FW_LANES + min(lane, used - 1);
    start[slot] = line % args.stride + line / args.stride * args.stride * args.length;
    carried[slot] = 0;
  }
  for (Index i = 0; i < args.length; ++i) {
    FW_EACH_LANE {
      carried[slot] = (values[start[slot] + i * args.stride] + args.coupling * carried[slot]) * pivots[i];
      eliminated[i * FW_LANES + lane] = carried[slot];
    }
  }
  FW_EACH_LANE {
    carried[slot] = 0;
  }
  for (Index i = args.length - 1; i >= 0; --i) {
    FW_EACH_LANE {
      carried[slot] = eliminated[i * FW_LANES + lane] + args.coupling * pivots[i] * carried[slot];
      const Index at = start[slot] + i * args.stride;
      if (lane < used) mean[at] = (args.is_first_axis ? 0.0f : mean[at]) + carried[slot] * (1.0f / 3);
    }
  }
}

}  // namespace fieldwalk
