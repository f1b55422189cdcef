// Converts between the library's images and transforms and the engine's.
#pragma once

#include <fieldwalk/image.h>

#include "api/arrays.h"
#include "image/io/stored_image.h"
#include "image/workflow/chain.h"

namespace fieldwalk::v1::detail {

/// The top three rows of a 4 x 4 matrix.
using AffineRows = std::array<std::array<double, 4>, 3>;
Affine affine_of(const AffineRows& rows);
AffineRows rows_of(const Affine& map);

int dimensions_of(const image::Image& image);
bool is_field(const image::Image& image);

/// Each of these names the argument in its errors.
Grid grid_of(std::string_view name, const Geometry& geometry);
HostVolume volume_of(std::string_view name, const image::Image& image);
HostField field_of(std::string_view name, const image::Image& field);
io::StoredImage stored(std::string_view name, const image::Image& image, bool is_field = false);

std::optional<Grid> like_of(const std::optional<Geometry>& like, const io::CommonDimensions& dimensions);
Affine affine_of(const std::string& name, const image::AffineTransform& transform, io::CommonDimensions& dimensions);
fieldwalk::image::Chain chain_of(const std::string& name, const image::Chain& chain, io::CommonDimensions& dimensions);

/// The file that it was read from, or else its role.
std::string name_of(const image::Image& image, const std::string& role);

/// Rows of `dimensions` finite numbers.
std::vector<Vec3d> points_of(std::string_view name, const Array& points, int dimensions);

/// For a call that has no device.
Monitor monitor_for(const image::OnWarning& on_warning);

image::Transform transform_of(std::variant<Affine, HostField> transform, int dimensions, std::string name = {});
image::Image image_of(io::StoredImage stored, std::string name = {});
Geometry geometry_of(const Grid& grid);

/// Gives an array of the grid's planes, one for each component, its shape.
Array on_grid(Array planes, const Grid& grid, int components, int dimensions = 3);

}  // namespace fieldwalk::v1::detail
