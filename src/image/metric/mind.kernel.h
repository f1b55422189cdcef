// The passes of MIND, between which each channel is blurred over its patch.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk::image {

/// The squared difference between the values a step to either side of a voxel. The step is in voxels.
FW_VOXEL_KERNEL(square_differences_across, Int3 voxel, GridMap map, Vec3 step, FW_IN(float) values,
                FW_OUT(float) squares) {
  // The tile's place is taken off last, so that it changes no bit of the result.
  const Vec3 centre = to_vec3(voxel + map.from_first);
  const float difference = sample_linear(values, map.to_size, centre + step - map.to_first) -
                           sample_linear(values, map.to_size, centre - step - map.to_first);
  squares[voxel_index(map.from_size, voxel)] = difference * difference;
}

/// Turns the six distances between patches into similarities.
FW_KERNEL(distances_to_descriptor, Index item, float variance_floor, FW_OUT(float) a, FW_OUT(float) b, FW_OUT(float) c,
          FW_OUT(float) d, FW_OUT(float) e, FW_OUT(float) f) {
  const float least = min(min(min(a[item], b[item]), min(c[item], d[item])), min(e[item], f[item]));
  const float mean = (a[item] + b[item] + c[item] + d[item] + e[item] + f[item]) / 6;
  const float rate = -1 / (mean + variance_floor);
  const Vec3 first = vec3(exp(rate * (a[item] - least)), exp(rate * (b[item] - least)), exp(rate * (c[item] - least)));
  const Vec3 second = vec3(exp(rate * (d[item] - least)), exp(rate * (e[item] - least)), exp(rate * (f[item] - least)));
  // About their mean and times 3, unrelated descriptors differ by about 1.
  const float centre = dot(first + second, vec3(1, 1, 1)) / 6;
  a[item] = 3 * (first.x - centre);
  b[item] = 3 * (first.y - centre);
  c[item] = 3 * (first.z - centre);
  d[item] = 3 * (second.x - centre);
  e[item] = 3 * (second.y - centre);
  f[item] = 3 * (second.z - centre);
}

}  // namespace fieldwalk::image
