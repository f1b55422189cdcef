// The deformation gradient of a displacement field, by central differences.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

/// The derivative of x + field(x) by x.
FW_FN AffineFloat deformation_at(FW_IN(float) field, Int3 size, AffineFloat world_to_index, Int3 voxel) {
  const AffineFloat rows = {
      vec3(1, 0, 0) + map_gradient(world_to_index, index_gradient(field, size, voxel)),
      vec3(0, 1, 0) + map_gradient(world_to_index, index_gradient(field + voxel_count(size), size, voxel)),
      vec3(0, 0, 1) + map_gradient(world_to_index, index_gradient(field + 2 * voxel_count(size), size, voxel)),
      vec3(0, 0, 0)};
  return rows;
}

FW_FN float volume_change(AffineFloat rows) { return dot(rows.x, cross(rows.y, rows.z)); }

}  // namespace fieldwalk
