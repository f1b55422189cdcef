// Resamples and warps images, by trilinear and nearest-neighbour interpolation.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

FW_FN float sample_or(FW_IN(float) values, Int3 size, Vec3 index, int extends, float outside) {
  const float value = sample_linear(values, size, index);
  return extends || is_inside(size, index) ? value : outside;
}

FW_VOXEL_KERNEL(resample_linear, Int3 voxel, GridMap map, int components, int extends, float outside,
                FW_IN(float) values, FW_OUT(float) resampled) {
  const Vec3 index = target_index(map, voxel, vec3(0, 0, 0));
  // GCC would vectorise a loop over the components, at twice the cost.
  if (components == 3) {
    store_vector(resampled, map.from_size, voxel, sample_vector(values, map.to_size, index));
  } else {
    resampled[voxel_index(map.from_size, voxel)] = sample_or(values, map.to_size, index, extends, outside);
  }
}

/// One axis of trilinear interpolation between grids whose axes are parallel. The index of a voxel in `values` is
/// (voxel + first) scale + offset - their_first. The launch stacks the components along z.
struct AxisMap {
  Int3 axis, size, their_size;
  Int3 skipped;  ///< The rows and planes that a pass along x leaves out.
  int first;
  float scale, offset, their_first;
};

FW_FN float interpolate_line(FW_IN(float) line, Index stride, int length, int place, AxisMap map) {
  const float index = (float)(place + map.first) * map.scale + map.offset - map.their_first;
  const float clamped = min(positive_part(index), (float)(length - 1));
  const int low = (int)clamped;
  return blend(line[low * stride], line[min(low + 1, length - 1) * stride], clamped - (float)low);
}

FW_VOXEL_KERNEL(interpolate_axis, Int3 voxel, AxisMap map, FW_IN(float) values, FW_OUT(float) resampled) {
  const Int3 from = map.their_size;
  const int z = voxel.z % map.size.z;
  FW_IN(float) part = values + voxel.z / map.size.z * voxel_count(from);
  FW_OUT(float) row = resampled + voxel_index(map.size, ints3(0, voxel.y, voxel.z));
  if (map.axis.x != 0) {
    row[voxel.x] =
        interpolate_line(part + voxel_index(from, ints3(0, voxel.y, z) + map.skipped), 1, from.x, voxel.x, map);
  } else {
    row[voxel.x] = interpolate_line(part + voxel_index(from, ints3(0, voxel.y * map.axis.z, z * map.axis.y)) + voxel.x,
                                    voxel_index(from, map.axis), from.y * map.axis.y + from.z * map.axis.z,
                                    voxel.y * map.axis.y + z * map.axis.z, map);
  }
}

FW_VOXEL_KERNEL(warp_linear, Int3 stack, GridMap map, int extends, float outside, FW_IN(float) image,
                FW_IN(float) field, FW_OUT(float) warped) {
  Vec3 steps[stacked_voxels];
  load_stack(steps, field, map.from_size, stack);
  FW_UNROLL for (int k = 0; k < stacked_voxels; ++k) {
    const Int3 voxel = in_stack(map.from_size, stack, k);
    warped[voxel_index(map.from_size, voxel)] =
        sample_or(image, map.to_size, target_index(map, voxel, steps[k]), extends, outside);
  }
}

/// Copies elements of `width` bytes. The element after the image's last is the value for outside.
FW_VOXEL_KERNEL(warp_elements, Int3 voxel, GridMap map, int width, FW_IN(Byte) image, FW_IN(float) field,
                FW_OUT(Byte) warped) {
  const Vec3 index = target_index(map, voxel, load_vector(field, map.from_size, voxel));
  const Index from = is_inside(map.to_size, index) ? voxel_index(map.to_size, nearest_voxel(map.to_size, index))
                                                   : voxel_count(map.to_size);
  const Index to = voxel_index(map.from_size, voxel);
  for (int byte = 0; byte < width; ++byte) warped[to * width + byte] = image[from * width + byte];
}

}  // namespace fieldwalk
