// Moving values from one grid to another. A warp gives image(x + field(x)) on the field's grid.
#pragma once

#include <optional>

#include "grid/volume.h"

namespace fieldwalk {

/// Trilinear. `outside` applies from half a voxel past the outer centres. Without it, the border's values go on.
Volume resample(const Volume& volume, const Grid& grid, std::optional<float> outside = {});
Field resample(const Field& field, const Grid& grid);

bool have_same_axes(const Grid& one, const Grid& other);

/// Takes on the voxels of `grid` along one axis, and keeps its own along the others. Both have the same axes.
Volume resample_axis(const Volume& volume, const Grid& grid, int axis);

/// Trilinear, with `outside` as above.
Volume warp(const Volume& image, const Field& field, std::optional<float> outside = {});

/// By the cubic B-spline through the voxels.
Volume warp_cubic(const Volume& image, const Field& field, float outside);

/// By Keys's cubic convolution (1981), which needs no pass before it, and spreads a NaN by two voxels at most. Where
/// `wanted`, on the field's grid, is under `level`, the work is saved and the result is `outside`.
Volume warp_by_cubic_convolution(const Volume& image, const Field& field, float outside, const Volume& wanted,
                                 float level);

/// Trilinear, through the texture units, whose weights have only 8 bits.
Volume warp(const Texture& image, const Grid& image_grid, const Field& field, float outside);

/// Nearest neighbour, for elements of any type: `outside` is one of them.
HostArray<Byte> warp_nearest(const Grid& image_grid, std::span<const Byte> elements, const Field& field,
                             std::span<const Byte> outside);

}  // namespace fieldwalk
