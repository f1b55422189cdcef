// The softened gravity of a point and of a node. The softening is the cubic spline of Monaghan and Lattanzio (1985).
#pragma once

#include "base/symmetric.shared.h"
#include "spatial/node.shared.h"

namespace fieldwalk::sph {

/// A node's mass about its centre of mass. It repeats the node's links, so that a walk reads one record a step.
struct Multipole {
  Packed3 high;
  int more;
  Packed3 low;
  int next;
  Packed3 squares;  ///< The second moments xx, yy and zz.
  float mass;
  Packed3 products;  ///< The second moments yz, zx and xy.
  float radius;      ///< No particle lies farther from the centre of mass.
} __attribute__((aligned(16)));

FW_FN float two_fifths_power(float x) { return exp(0.4f * log(max(x, 1e-37f))); }

FW_FN Place mass_place(Multipole pole) {
  const Place place = {unpack(pole.high), unpack(pole.low)};
  return place;
}

FW_FN SymmetricMatrix second_moments(Multipole pole) {
  const SymmetricMatrix moments = {unpack(pole.squares), unpack(pole.products)};
  return moments;
}

FW_FN Multipole scaled_pole(Multipole pole, float factor) {
  pole.mass *= factor;
  pole.squares = pack(unpack(pole.squares) * factor);
  pole.products = pack(unpack(pole.products) * factor);
  return pole;
}

/// The softened Green's function and its derivatives.
/// The potential of a unit mass is -d0 / s, where s is the larger of the distance r and the spline's support. Applying
/// -(1 / r) d/dr to d0 / s again and again gives d1 / s^3, d2 / s^5 and d3 / s^7.
struct GreenDerivatives {
  float inverse_s, d0, d1, d2, d3;
};

FW_FN GreenDerivatives newtonian(float distance_squared) {
  const GreenDerivatives green = {fast_rsqrt(distance_squared), 1, 1, 3, 15};
  return green;
}

FW_FN GreenDerivatives softened(float distance_squared, float inverse_support) {
  const float inverse_r = fast_rsqrt(max(distance_squared, 1e-36f));
  const float u = distance_squared * inverse_r * inverse_support;
  if (u >= 1) return newtonian(distance_squared);
  const float u2 = u * u;
  const float v = fast_divide(1, max(u, 1e-3f));
  if (u < 0.5f) {
    const GreenDerivatives inner = {inverse_support, 2.8f + u2 * (-16.0f / 3 + u2 * (9.6f - 6.4f * u)),
                                    32.0f / 3 + u2 * (32 * u - 38.4f), 76.8f - 96 * u, 96 * v};
    return inner;
  }
  const float v2 = v * v;
  const float v3 = v2 * v;
  const GreenDerivatives outer = {inverse_support,
                                  3.2f - v * (1.0f / 15) + u2 * (-32.0f / 3 + u * (16 + u * (32.0f / 15 * u - 9.6f))),
                                  64.0f / 3 - 48 * u + u2 * (38.4f - 32.0f / 3 * u) - v3 * (1.0f / 15),
                                  48 * v - 76.8f + 32 * u - 0.2f * v3 * v2, 48 * v3 - 32 * v - v3 * v2 * v2};
  return outer;
}

/// The derivative of a unit mass's potential by the support, times its square, at u supports. It is d0 - u^2 d1.
FW_FN float potential_by_support(float u) {
  const float outer = max(1 - u, 0.0f);
  const float inner = max(0.5f - u, 0.0f);
  const float outer_squared = outer * outer;
  const float inner_squared = inner * inner;
  return outer_squared * outer_squared * (16 - 12.8f * outer) - inner_squared * inner_squared * (32 - 51.2f * inner);
}

/// The acceleration, and in w minus the potential, from a mass at `offset`.
FW_FN Vec4 point_field(Vec3 offset, float mass, GreenDerivatives green) {
  const float minus_potential = mass * green.inverse_s;
  return vec4(offset * (minus_potential * green.inverse_s * green.inverse_s * green.d1), minus_potential * green.d0);
}

FW_FN Vec4 multipole_field(Vec3 offset, Multipole pole, GreenDerivatives green) {
  const Vec3 n = offset * green.inverse_s;
  const Vec3 turned = symmetric_product(unpack(pole.squares), unpack(pole.products), n);
  const float along = dot(n, turned);
  const float trace = pole.squares.x + pole.squares.y + pole.squares.z;
  const float inverse_s2 = green.inverse_s * green.inverse_s;
  const float radial = pole.mass * green.d1 + 0.5f * inverse_s2 * (along * green.d3 - trace * green.d2);
  const float minus_potential = pole.mass * green.d0 + 0.5f * inverse_s2 * (along * green.d2 - trace * green.d1);
  return vec4(n * (radial * inverse_s2) - turned * (green.d2 * inverse_s2 * inverse_s2),
              minus_potential * green.inverse_s);
}

}  // namespace fieldwalk::sph
