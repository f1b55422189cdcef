// Symmetric 3 x 3 matrices in single precision, for kernels and host code alike.
#pragma once

#include "base/maths.shared.h"

namespace fieldwalk {

/// Its elements are xx, yy and zz, and then yz, zx and xy.
struct SymmetricMatrix {
  Vec3 squares, products;
};

FW_FN Vec3 symmetric_times(SymmetricMatrix t, Vec3 v) { return symmetric_product(t.squares, t.products, v); }

/// The inverse times the determinant.
FW_FN SymmetricMatrix adjugate(SymmetricMatrix t) {
  const Vec3 s = t.squares;
  const Vec3 p = t.products;
  const SymmetricMatrix result = {vec3(s.y * s.z, s.z * s.x, s.x * s.y) - p * p,
                                  vec3(p.y * p.z, p.z * p.x, p.x * p.y) - s * p};
  return result;
}

FW_FN float symmetric_determinant(SymmetricMatrix t) {
  return symmetric_times(t, symmetric_times(adjugate(t), vec3(1, 0, 0))).x;
}

}  // namespace fieldwalk
