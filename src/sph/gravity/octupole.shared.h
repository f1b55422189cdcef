// Symmetric tensors of rank three, and the field of a node's third moments.
#pragma once

#include "base/symmetric.shared.h"
#include "spatial/node.shared.h"

namespace fieldwalk::sph {

/// `by_x` holds the elements xxx, xyy and xzz, and `mixed` is xyz.
struct Cubes {
  Packed3 by_x;
  float mixed;
  Packed3 by_y, by_z;
} __attribute__((aligned(16)));

FW_FN float component_sum(Vec3 v) { return v.x + v.y + v.z; }

FW_FN Cubes cubes_of(Vec3 by_x, Vec3 by_y, Vec3 by_z, float mixed) {
  const Cubes cubes = {pack(by_x), mixed, pack(by_y), pack(by_z)};
  return cubes;
}

FW_FN Cubes added_cubes(Cubes a, Cubes b) {
  return cubes_of(unpack(a.by_x) + unpack(b.by_x), unpack(a.by_y) + unpack(b.by_y), unpack(a.by_z) + unpack(b.by_z),
                  a.mixed + b.mixed);
}

/// `matrix` plus the symmetric part of the outer product of two vectors.
FW_FN SymmetricMatrix with_dyad(SymmetricMatrix matrix, Vec3 a, Vec3 b) {
  const Vec3 halved = b * 0.5f;
  matrix.squares += a * b;
  matrix.products +=
      vec3(a.y * halved.z + a.z * halved.y, a.z * halved.x + a.x * halved.z, a.x * halved.y + a.y * halved.x);
  return matrix;
}

/// v_i m_jk + v_j m_ki + v_k m_ij.
FW_FN Cubes triad(Vec3 v, SymmetricMatrix m) {
  const Vec3 twice = v * 2.0f;
  return cubes_of(m.squares * v.x + twice * vec3(m.squares.x, m.products.z, m.products.y),
                  m.squares * v.y + twice * vec3(m.products.z, m.squares.y, m.products.x),
                  m.squares * v.z + twice * vec3(m.products.y, m.products.x, m.squares.z), dot(v, m.products));
}

FW_FN Cubes without_traces(Cubes cubes) {
  const Vec3 traces =
      vec3(component_sum(unpack(cubes.by_x)), component_sum(unpack(cubes.by_y)), component_sum(unpack(cubes.by_z)));
  const SymmetricMatrix part = {vec3(-0.2f, -0.2f, -0.2f), vec3(0, 0, 0)};
  return added_cubes(cubes, triad(traces, part));
}

FW_FN SymmetricMatrix contracted(Cubes c, Vec3 v) {
  const SymmetricMatrix matrix = {
      unpack(c.by_x) * v.x + unpack(c.by_y) * v.y + unpack(c.by_z) * v.z,
      vec3(dot(vec3(c.mixed, c.by_z.y, c.by_y.z), v), dot(vec3(c.by_z.x, c.mixed, c.by_x.z), v),
           dot(vec3(c.by_y.x, c.by_x.y, c.mixed), v))};
  return matrix;
}

/// The acceleration, and in w minus the potential, of third moments without traces, in the direction `n`.
FW_FN Vec4 octupole_field(Vec3 n, float inverse_r, Cubes octupole) {
  const Vec3 turned = symmetric_times(contracted(octupole, n), n);
  const float inverse_r2 = inverse_r * inverse_r;
  const float along = dot(n, turned) * inverse_r2;
  return vec4((turned * (7.5f * inverse_r2) - n * (17.5f * along)) * (inverse_r2 * inverse_r),
              -2.5f * along * inverse_r2);
}

}  // namespace fieldwalk::sph
