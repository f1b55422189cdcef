// Interpolation by cubic B-splines (Unser 1999). Past the outer centres the image is mirrored, as in ITK.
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

FW_FN float b_spline(float distance) {
  const float outer = max(2 - fabs(distance), 0.0f);
  const float inner = max(1 - fabs(distance), 0.0f);
  return (outer * outer * outer - 4 * inner * inner * inner) * (1.0f / 6);
}

FW_VOXEL_KERNEL(warp_b_spline, Int3 voxel, GridMap map, float outside, FW_IN(float) coefficients, FW_IN(float) field,
                FW_OUT(float) warped) {
  const Vec3 index = target_index(map, voxel, load_vector(field, map.from_size, voxel));
  const Int3 size = map.to_size;
  float sum = outside;
  if (is_inside(size, index)) {
    const Int3 first = truncated(index + 1.0f) - 2;
    sum = 0;
    for (int tap = 0; tap < 64; ++tap) {
      const Int3 at = first + ints3(tap % 4, tap / 4 % 4, tap / 16);
      const Vec3 distance = index - to_vec3(at);
      sum += b_spline(distance.x) * b_spline(distance.y) * b_spline(distance.z) *
             coefficients[voxel_index(size,
                                      ints3(mirrored(at.x, size.x), mirrored(at.y, size.y), mirrored(at.z, size.z)))];
    }
  }
  warped[voxel_index(map.from_size, voxel)] = sum;
}

}  // namespace fieldwalk
