// Point operations on intensities: windows and masks.
#pragma once

#include "grid/sample.shared.h"
#include "image/features/cut_faces.shared.h"

namespace fieldwalk::image {

/// A NaN becomes `low`.
FW_KERNEL(apply_window, Index item, float level, float low, float high, float scale, FW_IN(float) values,
          FW_OUT(float) windowed) {
  const float value = values[item] - level;
  windowed[item] = (value > low ? min(value, high) : low) * scale;
}

FW_KERNEL(binarise, Index item, FW_OUT(float) mask) { mask[item] = fabs(mask[item]) > 0 ? 1.0f : 0.0f; }

FW_VOXEL_KERNEL(blank_voxels, Int3 voxel, Int3 size, Int3 first, Affine to_world, int cut_count, FW_IN(CutFace) cuts,
                FW_IN(float) padding, FW_OUT(float) values) {
  const Index at = voxel_index(size, voxel);
  if (padding[at] > 0.1f || is_cut_off(cuts, cut_count, apply(to_world, to_vec3d(first + voxel)))) values[at] = NAN;
}

FW_KERNEL(fill_with_ones, Index item, FW_OUT(float) values) { values[item] = 1.0f; }

FW_KERNEL(zero_non_finite, Index item, FW_OUT(float) values) { values[item] = isfinite(values[item]) ? values[item] : 0.0f; }

}  // namespace fieldwalk::image
