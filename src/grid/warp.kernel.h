// Resamples and warps images, by trilinear and nearest-neighbour interpolation.
#pragma once

#include "compute/lanes.shared.h"
#include "grid/sample.shared.h"

namespace fieldwalk {

FW_FN float sample_or(FW_IN(float) values, Int3 size, Vec3 index, int extends, float outside) {
  const float value = sample_linear(values, size, index);
  return (extends != 0) | is_inside(size, index) ? value : outside;
}

FW_VOXEL_KERNEL(resample_linear, Int3 voxel, GridMap map, int extends, float outside, FW_IN(float) values,
                FW_OUT(float) resampled) {
  resampled[voxel_index(map.from_size, voxel)] =
      sample_or(values, map.to_size, target_index(map, voxel, vec3(0, 0, 0)), extends, outside);
}

FW_VOXEL_KERNEL(resample_vectors, Int3 voxel, GridMap map, FW_IN(float) field, FW_OUT(float) resampled) {
  store_vector(resampled, map.from_size, voxel,
               sample_vector(field, map.to_size, target_index(map, voxel, vec3(0, 0, 0))));
}

/// One axis of trilinear interpolation between grids whose axes are parallel. The index of a voxel in `values` is
/// (voxel + first) scale + offset - their_first.
struct AxisMap {
  Int3 axis, size, their_size;
  Int3 skipped;  ///< What is added to a voxel along the other axes.
  int first;
  float scale, offset, their_first;
};

/// Two neighbours along an axis, and the share of the second.
struct Between {
  int low, high;
  float fraction;
};

FW_FN Between between_at(AxisMap map, int place, int length) {
  const float index = (float)(place + map.first) * map.scale + map.offset - map.their_first;
  const float clamped = min(positive_part(index), (float)(length - 1));
  const int low = min((int)clamped, length - 1);
  const Between between = {low, min(low + 1, length - 1), clamped - (float)low};
  return between;
}

/// A group takes a row of the result, whose components follow each other.
FW_GROUP_KERNEL(interpolate_axis, Index group, AxisMap map, FW_IN(float) values, FW_OUT(float) resampled) {
  const Int3 from = map.their_size;
  const int planes = (int)(group / map.size.y);
  const Int3 start = ints3(0, (int)(group % map.size.y), planes % map.size.z);
  FW_IN(float) line =
      values + planes / map.size.z * voxel_count(from) + voxel_index(from, (start + map.skipped) * (1 - map.axis));
  FW_OUT(float) row = resampled + group * map.size.x;
  const Between rows =
      between_at(map, start.y * map.axis.y + start.z * map.axis.z, max(from.y * map.axis.y + from.z * map.axis.z, 1));
  FW_IN(float) low_row = line + rows.low * voxel_index(from, map.axis);
  FW_IN(float) high_row = line + rows.high * voxel_index(from, map.axis);
  if (map.axis.x != 0) {
    FW_ALONG_ROW(x, map.size.x) {
      const Between own = between_at(map, x, from.x);
      row[x] = blend(line[own.low], line[own.high], own.fraction);
    }
  } else {
    FW_ALONG_ROW(x, map.size.x) row[x] = blend(low_row[x], high_row[x], rows.fraction);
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
