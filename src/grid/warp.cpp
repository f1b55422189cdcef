#include "grid/warp.h"

#include "compute/launch.h"
#include "grid/cubic.kernel.h"
#include "grid/texture_warp.kernel.h"
#include "grid/tiles.h"
#include "grid/warp.kernel.h"

namespace fieldwalk {
namespace {

/// Whether `finer` has the axes of `grid`, and no larger steps along them.
bool refines(const Grid& finer, const Grid& grid) {
  const Matrix3 steps = (grid.to_index() * finer.to_world).linear;
  return have_same_axes(finer, grid) &&
         largest_component(to_vec3(fabs(vec3d(steps.x.x, steps.y.y, steps.z.z)))) < 1.01f;
}

Index rows_in(Int3 size) { return Index{size.y} * size.z; }

/// An axis at a time, each value is a blend of two, and most of those are read along rows.
void refine_by_axes(const GridMap& map, int components, const Buffer<float>& values, Buffer<float>& resampled) {
  const AffineFloat& to_index = map.voxel_to_index;
  const Vec3 scales{to_index.x.x, to_index.y.y, to_index.z.z};
  // The source may be whole while the result is a small tile, so the passes keep only what that tile reads.
  const auto source_of = [&](Int3 voxel) {
    return nearest_voxel(map.to_size, to_vec3(voxel + map.from_first) * scales + to_index.offset - map.to_first);
  };
  const Int3 one_end = source_of({});
  const Int3 other_end = source_of(map.from_size - 1);
  const VoxelBox read = box_within(map.to_size, min(one_end, other_end) - 1, max(one_end, other_end) + 1);
  const Int3 skipped = read.first * ints3(0, 1, 1);
  Buffer<float> from = values.front(values.size());
  Int3 size = read.size;
  for (int axis = 0; axis < 3; ++axis) {
    AxisMap along{{},
                  size,
                  axis == 0 ? map.to_size : size,
                  axis == 0 ? skipped : Int3{},
                  component(map.from_first, axis),
                  component(scales, axis),
                  component(to_index.offset, axis),
                  component(map.to_first, axis) + static_cast<float>(component(skipped, axis))};
    component(along.axis, axis) = 1;
    component(along.size, axis) = component(map.from_size, axis);
    size = along.size;
    Buffer<float> to =
        axis == 2 ? resampled.front(resampled.size()) : Buffer<float>(values.device(), components * voxel_count(size));
    launch(values.device(), interpolate_axis, components * rows_in(size), along, from, to);
    from = std::move(to);
  }
}

template <int Components>
OnGrid<Voxels, Components> resample_components(const OnGrid<Voxels, Components>& from, const Grid& grid,
                                               std::optional<float> outside) {
  if (grid == from.grid) return {grid, from.values.clone()};
  Device& device = from.values.device();
  OnGrid<Voxels, Components> to{grid, {device, Components * grid.voxels()}};
  const bool is_by_axes = !outside && refines(grid, from.grid) && 2 * from.grid.voxels() < grid.voxels();
  in_tiles({.grid = grid, .scratch = is_by_axes ? 2 * Components : 0}, {sampling(from, grid), writing(to)},
           [&](const Tile& tile, auto&... buffers) {
             if (is_by_axes) return refine_by_axes(tile.map, Components, buffers...);
             if constexpr (Components == 3) {
               launch(device, resample_vectors, tile.size, tile.map, buffers...);
             } else {
               launch(device, resample_linear, tile.size, tile.map, outside ? 0 : 1, outside.value_or(0), buffers...);
             }
           });
  return to;
}

Volume spline_coefficients(const Volume& image) {
  Device& device = image.values.device();
  Volume coefficients = unset_volume(device, image.grid);
  const Int3 halo{prefilter_reach, prefilter_reach, prefilter_reach};
  in_tiles({image.grid, halo, 1}, {reading(image), writing(coefficients)}, [&](const Tile& tile, auto& from, auto& to) {
    Buffer<float> between(device, to.size());
    launch(device, prefilter_axis, tile.size, tile.size, ints3(1, 0, 0), from, to);
    launch(device, prefilter_axis, tile.size, tile.size, ints3(0, 1, 0), to, between);
    launch(device, prefilter_axis, tile.size, tile.size, ints3(0, 0, 1), between, to);
  });
  return coefficients;
}

}  // namespace

Volume resample(const Volume& volume, const Grid& grid, std::optional<float> outside) {
  return resample_components(volume, grid, outside);
}
Field resample(const Field& field, const Grid& grid) { return resample_components(field, grid, {}); }

bool have_same_axes(const Grid& one, const Grid& other) {
  const Matrix3 steps = (other.to_index() * one.to_world).linear;
  return fabs(steps.x.y) + fabs(steps.x.z) + fabs(steps.y.x) + fabs(steps.y.z) + fabs(steps.z.x) + fabs(steps.z.y) <
         1e-9;
}

Volume resample_axis(const Volume& volume, const Grid& grid, int axis) {
  Device& device = volume.values.device();
  const Affine whole = volume.grid.to_index() * grid.to_world;
  Affine along = translation({});
  const double scale = component(component(along.linear, axis), axis) = component(component(whole.linear, axis), axis);
  const double offset = component(along.offset, axis) = component(whole.offset, axis);
  Grid own{volume.grid.size, volume.grid.to_world * along};
  component(own.size, axis) = component(grid.size, axis);
  Volume resampled = unset_volume(device, own);
  in_tiles({own}, {sampling(volume, own), writing(resampled)}, [&](const Tile& tile, auto&... buffers) {
    AxisMap map{{},
                tile.size,
                tile.map.to_size,
                tile.first - truncated(tile.map.to_first),
                component(tile.first, axis),
                static_cast<float>(scale),
                static_cast<float>(offset),
                component(tile.map.to_first, axis)};
    component(map.axis, axis) = 1;
    launch(device, interpolate_axis, rows_in(tile.size), map, buffers...);
  });
  return resampled;
}

Volume warp(const Volume& image, const Field& field, std::optional<float> outside) {
  Device& device = field.values.device();
  Volume warped = unset_volume(device, field.grid);
  in_tiles({field.grid}, {sampling(image, field.grid, {&field}), reading(field), writing(warped)},
           [&](const Tile& tile, auto&... buffers) {
             launch(device, warp_linear, stacks_in(tile.size), tile.map, outside ? 0 : 1, outside.value_or(0),
                    buffers...);
           });
  return warped;
}

Volume warp_cubic(const Volume& image, const Field& field, float outside) {
  Device& device = field.values.device();
  const Volume coefficients = spline_coefficients(image);
  Volume warped = unset_volume(device, field.grid);
  in_tiles({field.grid}, {sampling(coefficients, field.grid, {&field, 1, 3}), reading(field), writing(warped)},
           [&](const Tile& tile, auto&... buffers) {
             launch(device, warp_b_spline, rows_in(tile.size), tile.map, outside, buffers...);
           });
  return warped;
}

Volume warp_by_cubic_convolution(const Volume& image, const Field& field, float outside, const Volume& wanted,
                                 float level) {
  Device& device = field.values.device();
  Volume warped = unset_volume(device, field.grid);
  in_tiles({field.grid},
           {sampling(image, field.grid, {&field, 1, 3}), reading(field), reading(wanted), writing(warped)},
           [&](const Tile& tile, auto&... buffers) {
             launch(device, warp_keys, rows_in(tile.size), tile.map, outside, level, buffers...);
           });
  return warped;
}

Volume warp(const Texture& image, const Grid& image_grid, const Field& field, float outside) {
  Device& device = field.values.device();
  Volume warped = unset_volume(device, field.grid);
  in_tiles({field.grid}, {reading(field), writing(warped)}, [&](const Tile& tile, auto&... buffers) {
    launch(device, warp_texture, tile.size, map_between(field.grid, tile, image_grid, {{}, image_grid.size}), outside,
           *image, buffers...);
  });
  return warped;
}

HostArray<Byte> warp_nearest(const Grid& image_grid, std::span<const Byte> elements, const Field& field,
                             std::span<const Byte> outside) {
  Device& device = field.values.device();
  const int width = static_cast<int>(outside.size());
  Buffer<Byte> image(device, std::ssize(elements) + width);
  image.upload(elements);
  image.upload(outside, std::ssize(elements));
  HostArray<Byte> warped(field.grid.voxels() * width);
  in_tiles({field.grid, {}, (width + 3) / 4, {1, 1, 0}}, {reading(field)}, [&](const Tile& tile, auto& vectors) {
    Buffer<Byte> slab(device, voxel_count(tile.size) * width);
    launch(device, warp_elements, tile.size, map_between(field.grid, tile, image_grid, {{}, image_grid.size}), width,
           image, vectors, slab);
    slab.download(std::span(warped).subspan(voxel_index(field.grid.size, tile.first) * width, slab.size()));
  });
  return warped;
}

}  // namespace fieldwalk
