// What a tile must see of the volumes that it samples.
#include <memory>

#include "base/box.h"
#include "grid/tiles.h"

namespace fieldwalk {
namespace {

/// Of each component. They are not finite if a vector is not.
Box bounds_of(const Field& field) {
  if (field.values.is_on_device()) {
    const std::vector<double> low = reduce_rows(field.values.whole(), Reduction::min, 3);
    const std::vector<double> high = reduce_rows(field.values.whole(), Reduction::max, 3);
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }
  Box bounds;
  for (int axis = 0; axis < 3; ++axis) {
    const float* const values = &field.values.on_host()[axis * field.grid.voxels()];
    const Index count = field.grid.voxels();
    float low = INFINITY;
    float high = -INFINITY;
    float poison = 0;
#pragma omp parallel for simd reduction(min : low) reduction(max : high) reduction(+ : poison)
    for (Index i = 0; i < count; ++i) {
      low = min(low, values[i]);
      high = max(high, values[i]);
      poison += 0 * values[i];
    }
    component(bounds.low, axis) = low + poison;
    component(bounds.high, axis) = high;
  }
  return bounds;
}

/// Half the sides of the box around a mapped one.
Vec3d mapped_extent(const Matrix3& map, Vec3d extent) {
  return multiply({fabs(map.x), fabs(map.y), fabs(map.z)}, fabs(extent));
}

}  // namespace

VoxelBox box_within(Int3 size, Int3 low, Int3 high) {
  const Int3 first = max(min(low, size - 1), Int3{});
  return {first, max(min(high, size - 1), first) - first + 1};
}

TiledPart::Window window_into(const Grid& source, const Grid& tiled, Reach reach) {
  // A source on the device needs no window, so the field is not read until one is asked for.
  return [=, bounds = std::optional<Box>()](const VoxelBox& tile) mutable -> VoxelBox {
    if (!bounds) bounds = reach.field != nullptr ? bounds_of(*reach.field) : Box{{}, {}};
    const Affine to_index = source.to_index();
    const Affine map = to_index * tiled.to_world;
    const Vec3d half_tile = to_vec3d(tile.size - 1) / 2.0;
    const double half_scale = reach.scale / 2.0;
    const Vec3d centre = apply(map, to_vec3d(tile.first) + half_tile) +
                         multiply(to_index.linear, (bounds->low + bounds->high) * half_scale);
    const Vec3d extent = mapped_extent(map.linear, half_tile) +
                         mapped_extent(to_index.linear, (bounds->high - bounds->low) * half_scale);
    if (!is_finite(centre + extent)) return {{}, source.size};
    return box_within(source.size, nearest_voxel(source.size, to_vec3(centre - extent)) - reach.margin,
                      nearest_voxel(source.size, to_vec3(centre + extent)) + reach.margin);
  };
}

}  // namespace fieldwalk
