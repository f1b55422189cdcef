#include "api/image/images.h"

namespace fieldwalk::v1::detail {
namespace {

Shape shape_of(const Grid& grid, int components, int dimensions) {
  Shape shape{grid.size.z, grid.size.y, grid.size.x};
  if (dimensions == 2) shape.erase(shape.begin());
  if (components > 1) shape.push_back(components);
  return shape;
}

/// The grid of an image, once its voxels are known to fit that.
Grid grid_of_voxels(std::string_view name, const image::Image& image, int components) {
  const Grid grid = grid_of(name, image.geometry);
  require_shape(name, image.voxels, shape_of(grid, components, dimensions_of(image)));
  if (dimensions_of(image) == 3) return grid;
  const std::optional<Grid> flat = io::in_plane(grid);
  if (!flat) throw fieldwalk::InputError("{} is 2-D, so its axes must be those of x and y", name);
  return *flat;
}

}  // namespace

int dimensions_of(const image::Image& image) {
  const auto [i, j, k] = image.geometry.size;
  return k == 1 && (image.voxels.shape.size() == 2 || image.voxels.shape == Shape{j, i, 2}) ? 2 : 3;
}

bool is_field(const image::Image& image) { return std::ssize(image.voxels.shape) == dimensions_of(image) + 1; }

Affine affine_of(const AffineRows& rows) {
  const auto& [x, y, z] = rows;
  return {{{x[0], x[1], x[2]}, {y[0], y[1], y[2]}, {z[0], z[1], z[2]}}, {x[3], y[3], z[3]}};
}

AffineRows rows_of(const Affine& map) {
  const auto row = [](Vec3d linear, double offset) { return std::array{linear.x, linear.y, linear.z, offset}; };
  return {row(map.linear.x, map.offset.x), row(map.linear.y, map.offset.y), row(map.linear.z, map.offset.z)};
}

Grid grid_of(std::string_view name, const Geometry& geometry) {
  Grid grid{.to_world = affine_of(geometry.affine)};
  for (int axis = 0; axis < 3; ++axis) {
    const Index size = geometry.size.at(axis);
    if (size < 1 || size > io::max_voxels_along_an_axis)
      throw fieldwalk::InputError("{} has {} voxels along an axis, but 1 to {} fit", name, size,
                                  io::max_voxels_along_an_axis);
    component(grid.size, axis) = static_cast<int>(size);
  }
  if (!is_finite(grid.to_index().offset) || io::is_sheared(grid.to_world))
    throw fieldwalk::InputError("{} needs a finite origin, a spacing above 0, and directions at right angles", name);
  return grid;
}

Geometry geometry_of(const Grid& grid) { return {{grid.size.x, grid.size.y, grid.size.z}, rows_of(grid.to_world)}; }

HostVolume volume_of(std::string_view name, const image::Image& image) {
  return {grid_of_voxels(name, image, 1), host_values<float>(name, image.voxels)};
}

HostField field_of(std::string_view name, const image::Image& field) {
  const io::StoredImage vectors = stored(name, field, true);
  return with_error_context(name, [&] { return io::finite_field(vectors); });
}

io::StoredImage stored(std::string_view name, const image::Image& image, bool is_field) {
  const int components = is_field ? dimensions_of(image) : 1;
  io::StoredImage result{
      grid_of_voxels(name, image, components), image.voxels.type, components, {}, dimensions_of(image)};
  require_on_host(name, image.voxels);
  result.bytes.resize(image.voxels.size() * io::element_bytes(result.element));
  image.voxels.copy_to(result.bytes.data(), result.element);
  return result;
}

image::Image image_of(io::StoredImage stored, std::string name) {
  Array voxels = array_of(std::move(stored.bytes), shape_of(stored.grid, stored.components, stored.dimensions));
  voxels.type = stored.element;
  return {voxels, geometry_of(stored.grid), std::move(name)};
}

Array on_grid(Array planes, const Grid& grid, int components, int dimensions) {
  planes.shape = shape_of(grid, components, dimensions);
  if (components > 1) planes.strides = {Index{grid.size.x} * grid.size.y, grid.size.x, 1, grid.voxels()};
  if (components > 1 && dimensions == 2) planes.strides.erase(planes.strides.begin());
  return planes;
}

}  // namespace fieldwalk::v1::detail
