// Interpolation by cubic B-splines (Unser 1999) and by cubic convolution (Keys 1981). Past the outer centres the image
// is mirrored, as in ITK.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

FW_FN int mirrored(int place, int length) {
  const int period = max(2 * length - 2, 1);
  const int folded = (place < 0 ? -place : place) % period;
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

/// The four taps along an axis.
struct Taps {
  float weights[4];
  int places[4];
};

FW_FN Taps taps_at(int basis, float index, int length) {
  const int first = (int)(index + 1.0f) - 2;
  const float fraction = index - (float)(first + 1);
  Taps taps = {{outer_tap(basis, fraction), inner_tap(basis, fraction), inner_tap(basis, 1 - fraction),
                outer_tap(basis, 1 - fraction)},
               {first, first + 1, first + 2, first + 3}};
  if (first < 0 || first + 3 >= length) {
    FW_UNROLL for (int tap = 0; tap < 4; ++tap) taps.places[tap] = mirrored(first + tap, length);
  }
  return taps;
}

FW_FN float sum_taps(FW_IN(float) values, Int3 size, bool is_adjacent, Taps x, Taps y, Taps z) {
  float columns[4] = {0, 0, 0, 0};
  FW_UNROLL for (int row = 0; row < 16; ++row) {
    FW_IN(float) line = values + voxel_index(size, ints3(0, y.places[row % 4], z.places[row / 4]));
    const float weight = y.weights[row % 4] * z.weights[row / 4];
#if defined(_OPENMP) && !defined(__CUDACC__)
#pragma omp simd simdlen(4)
#endif
    for (int tap = 0; tap < 4; ++tap) columns[tap] += weight * line[is_adjacent ? x.places[0] + tap : x.places[tap]];
  }
  return columns[0] * x.weights[0] + columns[1] * x.weights[1] + columns[2] * x.weights[2] + columns[3] * x.weights[3];
}

FW_FN float sample_cubic(int basis, FW_IN(float) coefficients, Int3 size, Vec3 index, float outside) {
  if (!is_inside(size, index)) return outside;
  const Taps x = taps_at(basis, index.x, size.x);
  const Taps y = taps_at(basis, index.y, size.y);
  const Taps z = taps_at(basis, index.z, size.z);
  // Where the taps along x are adjacent, a CPU loads each four as one vector.
  return x.places[3] == x.places[0] + 3 ? sum_taps(coefficients, size, true, x, y, z)
                                        : sum_taps(coefficients, size, false, x, y, z);
}

FW_VOXEL_KERNEL(warp_b_spline, Int3 voxel, GridMap map, float outside, FW_IN(float) coefficients, FW_IN(float) field,
                FW_OUT(float) warped) {
  const Vec3 index = target_index(map, voxel, load_vector(field, map.from_size, voxel));
  warped[voxel_index(map.from_size, voxel)] = sample_cubic(cubic_b_spline, coefficients, map.to_size, index, outside);
}

FW_VOXEL_KERNEL(warp_keys, Int3 voxel, GridMap map, float outside, float level, FW_IN(float) image, FW_IN(float) field,
                FW_IN(float) wanted, FW_OUT(float) warped) {
  const Index at = voxel_index(map.from_size, voxel);
  warped[at] = wanted[at] < level
                   ? outside
                   : sample_cubic(cubic_convolution, image, map.to_size,
                                  target_index(map, voxel, load_vector(field, map.from_size, voxel)), outside);
}

}  // namespace fieldwalk
