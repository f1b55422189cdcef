// Interpolation by cubic B-splines (Unser 1999) and by cubic convolution (Keys 1981). Past the outer centres the image
// is mirrored, as in ITK.
#pragma once

#include "compute/lanes.shared.h"
#include "grid/sample.shared.h"

namespace fieldwalk {

/// As abs, which Oclgrind cannot run.
FW_FN int reflected(int place) { return place - 2 * min(place, 0); }

FW_FN int mirrored(int place, int length) {
  const int period = max(2 * length - 2, 1);
  const int folded = reflected(place) % period;
  return min(folded, period - folded);
}

/// The taps of the filter below fall under rounding after this many.
enum { prefilter_reach = 12 };

/// Turns values into the spline's coefficients along one axis.
FW_VOXEL_KERNEL(prefilter_axis, Int3 voxel, Int3 size, Int3 axis, FW_IN(float) values, FW_OUT(float) coefficients) {
  const Index stride = voxel_index(size, axis);
  const int place = voxel.x * axis.x + voxel.y * axis.y + voxel.z * axis.z;
  const int length = size.x * axis.x + size.y * axis.y + size.z * axis.z;
  FW_IN(float) line = values + voxel_index(size, voxel) - place * stride;
  const float root_three = 1.73205081f;
  float sum = 0;
  for (int step = prefilter_reach; step > 0; --step) {
    sum = (sum + line[mirrored(place - step, length) * stride] + line[mirrored(place + step, length) * stride]) *
          (root_three - 2);
  }
  coefficients[voxel_index(size, voxel)] = root_three * (sum + line[place * stride]);
}

enum { cubic_b_spline, cubic_convolution };

/// The weight of a tap that lies 1 + `rest` away.
FW_FN float outer_tap(int basis, float rest) {
  const float t = 1 - rest;
  return basis == cubic_b_spline ? t * t * t * (1.0f / 6) : -0.5f * t * t * rest;
}

FW_FN float inner_tap(int basis, float distance) {
  const float square = distance * distance;
  return basis == cubic_b_spline ? 2.0f / 3 + square * (0.5f * distance - 1) : 1 + square * (1.5f * distance - 2.5f);
}

/// The four taps of each lane's voxel along an axis, with a row for each tap.
struct Taps {
  float weights[4][FW_SLOTS];
  Uint32 offsets[4][FW_SLOTS];
};

/// The index lies inside the grid, so a tap is at most two voxels outside, and two reflections mirror it.
FW_FN void set_taps(Taps* taps, int slot, int basis, float index, int length, Uint32 stride) {
  const int first = (int)(index + 1.0f) - 2;
  const float fraction = index - (float)(first + 1);
  taps->weights[0][slot] = outer_tap(basis, fraction);
  taps->weights[1][slot] = inner_tap(basis, fraction);
  taps->weights[2][slot] = inner_tap(basis, 1 - fraction);
  taps->weights[3][slot] = outer_tap(basis, 1 - fraction);
  FW_UNROLL for (int tap = 0; tap < 4; ++tap) {
    const int ahead = reflected(first + tap);
    taps->offsets[tap][slot] = (Uint32)min(reflected(min(ahead, 2 * length - 2 - ahead)), length - 1) * stride;
  }
}

#if defined(_OPENMP) && !defined(__CUDACC__)
#define FW_EACH_TAP _Pragma("omp simd simdlen(4)") for (int tap = 0; tap < 4; ++tap)
#else
#define FW_EACH_TAP FW_UNROLL for (int tap = 0; tap < 4; ++tap)
#endif

/// Sums a lane's taps along y and z. Where those along x are adjacent, a CPU loads each four as one vector.
FW_FN void sum_columns(FW_IN(float) values, bool is_adjacent, const Taps* x, const Taps* y, const Taps* z, int slot,
                       float* columns) {
  float sums[4] = {0, 0, 0, 0};
  FW_UNROLL for (int plane = 0; plane < 4; ++plane) {
    FW_IN(float) start = values + z->offsets[plane][slot] + (is_adjacent ? x->offsets[0][slot] : 0U);
    float of_plane[4] = {0, 0, 0, 0};
    FW_UNROLL for (int row = 0; row < 4; ++row) {
      FW_IN(float) line = start + y->offsets[row][slot];
      FW_EACH_TAP of_plane[tap] += y->weights[row][slot] * line[is_adjacent ? (Index)tap : x->offsets[tap][slot]];
    }
    FW_EACH_TAP sums[tap] += z->weights[plane][slot] * of_plane[tap];
  }
  FW_EACH_TAP columns[tap] = sums[tap];
}

/// Each lane's value at its index, or `outside` where that lies outside the grid or the lane is not used.
FW_FN void sample_cubic(int basis, FW_IN(float) coefficients, Int3 size, const LaneVectors* indices, int* is_used,
                        float outside, float* values) {
  Taps x, y, z;
  float columns[FW_SLOTS][4];
  FW_EACH_LANE {
    is_used[slot] = is_inside(size, lane_vector(indices, slot)) ? is_used[slot] : 0;
    const Vec3 own = lane_vector(indices, slot);
    const bool is_in = is_used[slot] != 0;
    set_taps(&x, slot, basis, is_in ? own.x : 0.0f, size.x, 1);
    set_taps(&y, slot, basis, is_in ? own.y : 0.0f, size.y, (Uint32)size.x);
    set_taps(&z, slot, basis, is_in ? own.z : 0.0f, size.z, (Uint32)(size.x * size.y));
  }
  FW_EACH_LANE {
    if (is_used[slot] == 0) {
      FW_EACH_TAP columns[slot][tap] = 0;
    } else if (x.offsets[3][slot] == x.offsets[0][slot] + 3) {
      sum_columns(coefficients, true, &x, &y, &z, slot, columns[slot]);
    } else {
      sum_columns(coefficients, false, &x, &y, &z, slot, columns[slot]);
    }
  }
  FW_EACH_LANE {
    float sum = 0;
    FW_UNROLL for (int tap = 0; tap < 4; ++tap) sum += columns[slot][tap] * x.weights[tap][slot];
    values[slot] = is_used[slot] != 0 ? sum : outside;
  }
}

/// Warps a row of voxels. Convolution skips those where `wanted` is under `level`.
FW_FN void warp_row(FW_LOCAL Votes* votes, int basis, Index row, GridMap map, float outside, float level,
                    FW_IN(float) coefficients, FW_IN(float) field, FW_IN(float) wanted, FW_OUT(float) warped) {
  const Int3 size = map.from_size;
  for (int next = 0; next < size.x; next += FW_LANES) {
    // The last lanes end with the row, so only a short row has a ragged end.
    const Int3 first = ints3(max(min(next, size.x - FW_LANES), 0), (int)(row % size.y), (int)(row / size.y));
    const int count = min(size.x, FW_LANES);
    const Index at = voxel_index(size, first);
    LaneVectors indices;
    int is_used[FW_SLOTS];
    float values[FW_SLOTS];
    FW_EACH_LANE {
      set_lane_vector(&indices, slot, vec3(0, 0, 0));
      is_used[slot] = 0;
      values[slot] = outside;
    }
    FW_LANES_BELOW(count) {
      const Int3 voxel = first + ints3(lane, 0, 0);
      set_lane_vector(&indices, slot, target_index(map, voxel, load_vector(field, size, voxel)));
      is_used[slot] = (first.x + lane < next) | (basis == cubic_convolution && wanted[at + lane] < level) ? 0 : 1;
    }
    if (ballot(votes, is_used) != 0) sample_cubic(basis, coefficients, map.to_size, &indices, is_used, outside, values);
    FW_LANES_BELOW(count) {
      if (first.x + lane >= next) warped[at + lane] = values[slot];
    }
  }
}

FW_GROUP_KERNEL(warp_b_spline, Index group, GridMap map, float outside, FW_IN(float) coefficients, FW_IN(float) field,
                FW_OUT(float) warped) {
  FW_SHARED Votes votes;
  warp_row(&votes, cubic_b_spline, group, map, outside, 0, coefficients, field, FW_NULL, warped);
}

FW_GROUP_KERNEL(warp_keys, Index group, GridMap map, float outside, float level, FW_IN(float) image, FW_IN(float) field,
                FW_IN(float) wanted, FW_OUT(float) warped) {
  FW_SHARED Votes votes;
  warp_row(&votes, cubic_convolution, group, map, outside, level, image, field, wanted, warped);
}

}  // namespace fieldwalk
