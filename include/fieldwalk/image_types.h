// The data that the `image` tool takes and gives: images, fields, affine transforms and structures.
#pragma once

#include <fieldwalk/array.h>
#include <fieldwalk/geometry.h>

#include <string>
#include <variant>
#include <vector>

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
  int dimensions = 3;  ///< With 2 it is for 2-D images, and the row and the column of z are not read.
};

/// Affine, or a displacement field.
using Transform = std::variant<AffineTransform, Image>;

/// A point of the fixed space passes through them in this order, as with the `-t` of ANTs. With none it stays.
using Chain = std::vector<Transform>;

/// A region for radiotherapy: every voxel of the mask that is not 0.
struct Structure {
  std::string name;
  Image mask;
};

}  // namespace fieldwalk::v1::image
