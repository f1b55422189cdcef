// Separable convolution, and implicit diffusion along lines by the tridiagonal algorithm.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

/// A sum of products, or a minimum of sums.
enum { ordinary_convolution, infimal_convolution };

/// A group takes a row along x. `weights` runs from the centre outwards.
FW_GROUP_KERNEL(convolve_axis, Index group, int kind, Int3 size, Int3 axis, int radius, FW_IN(float) weights,
                FW_IN(float) values, FW_OUT(float) smoothed) {
  FW_IN(float) row = values + group * size.x;
  const Index stride = voxel_index(size, ints3(0, axis.y, axis.z));
  const int behind = (int)(group % size.y) * axis.y + (int)(group / size.y) * axis.z;
  const int ahead = size.y * axis.y + size.z * axis.z - 1 - behind;
  const float own_weight = kind == ordinary_convolution ? weights[0] : 1.0f;
  const float first_value = row[0];
  const float last_value = row[size.x - 1];
  for (int first = 0; first < size.x; first += FW_LANES) {
    const int left = size.x - first;
    float sums[FW_SLOTS];
    FW_EACH_LANE {
      sums[slot] = lane < left ? own_weight * row[first + lane] : 0.0f;
    }
    for (int step = 1; step <= radius; ++step) {
      const int along = step * axis.x;
      const Index before = first - along - min(step, behind) * stride;
      const Index after = first + along + min(step, ahead) * stride;
      const float weight = weights[step];
      FW_EACH_LANE {
        const float low = (first + lane >= along) & (lane < left) ? row[before + lane] : first_value;
        const float high = lane + along < left ? row[after + lane] : last_value;
        sums[slot] = kind == ordinary_convolution ? sums[slot] + weight * (low + high)
                                                  : min(sums[slot], weight + min(low, high));
      }
    }
    FW_EACH_LANE {
      if (lane < left) smoothed[group * size.x + first + lane] = sums[slot];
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
