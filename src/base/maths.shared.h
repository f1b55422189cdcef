// Small mathematics for kernels and host code alike. Matrices are stored by rows.
#pragma once

#include "base/vector.h"

namespace fieldwalk {

#define FW_PI 3.14159265358979323846

struct Matrix3 {
  Vec3d x, y, z;
};

struct Affine {
  Matrix3 linear;
  Vec3d offset;
};

/// The single-precision form, for maps between voxel indices and other small numbers.
struct AffineFloat {
  Vec3 x, y, z, offset;
};

FW_FN Vec3d multiply(Matrix3 m, Vec3d v) { return vec3d(dot(m.x, v), dot(m.y, v), dot(m.z, v)); }
FW_FN Matrix3 matrix_product(Matrix3 a, Matrix3 b) {
  const Matrix3 product = {b.x * a.x.x + b.y * a.x.y + b.z * a.x.z, b.x * a.y.x + b.y * a.y.y + b.z * a.y.z,
                           b.x * a.z.x + b.y * a.z.y + b.z * a.z.z};
  return product;
}

FW_FN Vec3d apply(Affine map, Vec3d point) { return multiply(map.linear, point) + map.offset; }
FW_FN Vec3 map_vector(AffineFloat map, Vec3 v) { return vec3(dot(map.x, v), dot(map.y, v), dot(map.z, v)); }
FW_FN Vec3 map_point(AffineFloat map, Vec3 point) { return map_vector(map, point) + map.offset; }

/// Multiplies by the transpose, which is how a gradient travels against a map.
FW_FN Vec3 map_gradient(AffineFloat map, Vec3 gradient) {
  return map.x * gradient.x + map.y * gradient.y + map.z * gradient.z;
}

/// A symmetric matrix, given as xx, yy, zz and as yz, zx, xy, times a vector.
FW_FN Vec3 symmetric_product(Vec3 squares, Vec3 products, Vec3 v) {
  return vec3(squares.x * v.x + products.z * v.y + products.y * v.z,
              products.z * v.x + squares.y * v.y + products.x * v.z,
              products.y * v.x + products.x * v.y + squares.z * v.z);
}

FW_FN Index ceil_div(Index count, Index divisor) { return (count + divisor - 1) / divisor; }

}  // namespace fieldwalk
