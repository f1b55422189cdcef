#include "api/image/images.h"

namespace fieldwalk::v1::detail {
namespace {

Shape shape_of(const Grid& grid, int components) {
  Shape shape{grid.size.z, grid.size.y, grid.size.x};
  if (components > 1) shape.push_back(components);
  return shape;
}

}  // namespace

Grid grid_of(std::string_view name, const Geometry& geometry) {
  Grid grid;
  for (int axis = 0; axis < 3; ++axis) {
    const Index size = geometry.size.at(axis);
    if (size < 1 || size > io::most_voxels_along_an_axis)
      throw fieldwalk::InputError("{} has {} voxels along an axis, but 1 to {} fit", name, size,
                                  io::most_voxels_along_an_axis);
    const std::array<double, 4>& row = geometry.affine.at(axis);
    component(grid.size, axis) = static_cast<int>(size);
    component(grid.to_world.linear, axis) = {row[0], row[1], row[2]};
    component(grid.to_world.offset, axis) = row[3];
  }
  const Vec3d spacing = grid.spacing();
  if (!is_finite(grid.to_index().offset) || !(grid.voxel_volume() > (1 - 1e-6) * spacing.x * spacing.y * spacing.z))
    throw fieldwalk::InputError("{} needs a finite origin, a spacing above 0, and directions at right angles", name);
  return grid;
}

Geometry geometry_of(const Grid& grid) {
  Geometry geometry{{grid.size.x, grid.size.y, grid.size.z}};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d row = component(grid.to_world.linear, axis);
    geometry.affine.at(axis) = {row.x, row.y, row.z, component(grid.to_world.offset, axis)};
  }
  return geometry;
}

HostVolume volume_of(std::string_view name, const image::Image& image) {
  const Grid grid = grid_of(name, image.geometry);
  require_shape(name, image.voxels, shape_of(grid, 1));
  return {grid, host_values<float>(name, image.voxels)};
}

io::StoredImage stored(std::string_view name, const image::Image& image, int components) {
  io::StoredImage result{grid_of(name, image.geometry), image.voxels.type, components};
  require_shape(name, image.voxels, shape_of(result.grid, components));
  require_on_host(name, image.voxels);
  result.bytes.resize(image.voxels.size() * io::element_bytes(result.element));
  image.voxels.copy_to(result.bytes.data(), result.element);
  return result;
}

image::Image image_of(io::StoredImage stored, std::string name) {
  Array voxels = array_of(std::move(stored.bytes), shape_of(stored.grid, stored.components));
  voxels.type = stored.element;
  return {voxels, geometry_of(stored.grid), std::move(name)};
}

Array on_grid(Array planes, const Grid& grid, int components) {
  planes.shape = shape_of(grid, components);
  if (components > 1) planes.strides = {Index{grid.size.x} * grid.size.y, grid.size.x, 1, grid.voxels()};
  return planes;
}

}  // namespace fieldwalk::v1::detail
