// The data that the `image` tool takes and gives: images, fields and affine transforms.
#pragma once

#include <fieldwalk/array.h>
#include <fieldwalk/geometry.h>

#include <string>

namespace fieldwalk::v1::image {

/// A scan of (k, j, i) voxels on the host, or a field of (k, j, i, 3) displacements in LPS millimetres. In 2-D they are
/// (j, i) and (j, i, 2), and the geometry is one slice in the plane z = 0.
struct Image {
  Array voxels;
  Geometry geometry;
  std::string name;  ///< For messages and the report.
};

/// A map from points of the fixed scan to those of the moving one, in LPS millimetres. It starts as the identity.
struct AffineTransform {
  /// The top three rows of the matrix that multiplies (x, y, z, 1).
  std::array<std::array<double, 4>, 3> matrix{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
};

}  // namespace fieldwalk::v1::image
