#include "grid/warp.h"

#include "compute/launch.h"
#include "grid/cubic.kernel.h"
#include "grid/grid_map.h"
#include "grid/texture_warp.kernel.h"
#include "grid/warp.kernel.h"

namespace fieldwalk {
namespace {

template <int Components>
OnGrid<Buffer<float>, Components> resample_components(const OnGrid<Buffer<float>, Components>& from, const Grid& grid) {
  if (grid == from.grid) return {grid, from.values.clone()};
  Device& device = from.values.device();
  Buffer<float> values(device, Components * grid.voxels());
  launch(device, resample_linear, grid.size, map_between(grid, from.grid), Components, from.values, values);
  return {grid, std::move(values)};
}

}  // namespace

Volume resample(const Volume& volume, const Grid& grid) { return resample_components(volume, grid); }
Field resample(const Field& field, const Grid& grid) { return resample_components(field, grid); }

Volume warp(const Volume& image, const Field& field, std::optional<float> outside) {
  Device& device = field.values.device();
  Volume warped = unset_volume(device, field.grid);
  launch(device, warp_linear, stacks_in(field.grid.size), map_between(field.grid, image.grid), outside ? 0 : 1,
         outside.value_or(0), image.values, field.values, warped.values);
  return warped;
}

Volume warp_cubic(const Volume& image, const Field& field, float outside) {
  Device& device = field.values.device();
  Buffer<float> coefficients = image.values.clone();
  for (const Int3 axis : {ints3(1, 0, 0), ints3(0, 1, 0), ints3(0, 0, 1)}) {
    Buffer<float> filtered(device, coefficients.size());
    launch(device, prefilter_axis, image.grid.size, image.grid.size, axis, coefficients, filtered);
    coefficients = std::move(filtered);
  }
  Volume warped = unset_volume(device, field.grid);
  launch(device, warp_b_spline, field.grid.size, map_between(field.grid, image.grid), outside, coefficients,
         field.values, warped.values);
  return warped;
}

Volume warp(const Texture& image, const Grid& image_grid, const Field& field, float outside) {
  Device& device = field.values.device();
  Volume warped = unset_volume(device, field.grid);
  launch(device, warp_texture, field.grid.size, map_between(field.grid, image_grid), outside, *image, field.values,
         warped.values);
  return warped;
}

HostArray<Byte> warp_nearest(const Grid& image_grid, std::span<const Byte> elements, const Field& field,
                             std::span<const Byte> outside) {
  Device& device = field.values.device();
  Buffer<Byte> image(device, std::ssize(elements) + std::ssize(outside));
  image.upload(elements);
  image.upload(outside, std::ssize(elements));
  Buffer<Byte> warped(device, field.grid.voxels() * std::ssize(outside));
  launch(device, warp_elements, field.grid.size, map_between(field.grid, image_grid), static_cast<int>(outside.size()),
         image, field.values, warped);
  return warped.download();
}

}  // namespace fieldwalk
