// Blocks that hold a vector for each lane of a group, as a row of x, one of y and one of z.
#pragma once

#include "compute/lanes.shared.h"

namespace fieldwalk::image {

/// A box's block has the low corners and then the high ones.
enum { point_block_floats = 3 * FW_LANES, box_block_floats = 2 * point_block_floats };

FW_FN Vec3 load_in_block(FW_IN(float) block, int lane) {
  return vec3(block[lane], block[FW_LANES + lane], block[2 * FW_LANES + lane]);
}

FW_FN void store_in_block(FW_OUT(float) block, int lane, Vec3 value) {
  block[lane] = value.x;
  block[FW_LANES + lane] = value.y;
  block[2 * FW_LANES + lane] = value.z;
}

FW_FN float squared_gap_to_box(Vec3 low, Vec3 high, Vec3 point) {
  const Vec3 gap = max(max(low - point, point - high), vec3(0, 0, 0));
  return dot(gap, gap);
}

}  // namespace fieldwalk::image
