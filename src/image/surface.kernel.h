#pragma once

#include "compute/dialect.h"

namespace fieldwalk::image {

FW_KERNEL(binarise, Index item, FW_OUT(float) mask) { mask[item] = fabs(mask[item]) > 0 ? 1.0f : 0.0f; }

/// Two rows of `count`: whether both masks hold a voxel, and how many do.
FW_KERNEL(compare_masks, Index item, Index count, FW_IN(float) first, FW_IN(float) second, FW_OUT(float) rows) {
  const int holders = (first[item] > 0.5f ? 1 : 0) + (second[item] > 0.5f ? 1 : 0);
  rows[item] = holders == 2 ? 1.0f : 0.0f;
  rows[count + item] = (float)holders;
}

}  // namespace fieldwalk::image
