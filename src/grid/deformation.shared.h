// The deformation gradient of a displacement field.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

/// The derivative of x + field(x) by x, from those of the field's components by the index.
FW_FN AffineFloat deformation_of(AffineFloat world_to_index, Vec3 of_x, Vec3 of_y, Vec3 of_z) {
  const AffineFloat rows = {vec3(1, 0, 0) + map_gradient(world_to_index, of_x),
                            vec3(0, 1, 0) + map_gradient(world_to_index, of_y),
                            vec3(0, 0, 1) + map_gradient(world_to_index, of_z), vec3(0, 0, 0)};
  return rows;
}

/// By central differences.
FW_FN AffineFloat deformation_at(FW_IN(float) field, Int3 size, AffineFloat world_to_index, Int3 voxel) {
  return deformation_of(world_to_index, index_gradient(field, size, voxel),
                        index_gradient(field + voxel_count(size), size, voxel),
                        index_gradient(field + 2 * voxel_count(size), size, voxel));
}

FW_FN float volume_change(AffineFloat rows) { return dot(rows.x, cross(rows.y, rows.z)); }

}  // namespace fieldwalk
