// Stands pairs of equal masses in for another rank's nodes, with each node's mass, centre and second moments. They let
// the usual walk serve.
#pragma once

#include "sph/gravity/multipole.shared.h"
#include "sph/parallel/regions.shared.h"

namespace fieldwalk::sph {

/// `supports` and `softenings` are null if all softenings are equal.
FW_KERNEL(place_pseudo_particles, Index item, Index first, float softening_per_support, FW_IN(Multipole) poles,
          FW_IN(float) supports, FW_OUT(Vec3d) positions, FW_OUT(float) masses, FW_OUT(float) softenings) {
  const Multipole pole = poles[item];
  const Vec3d centre = to_vec3d(unpack(pole.high)) + to_vec3d(unpack(pole.low));
  const Vec3d s = to_vec3d(unpack(pole.squares)) / (double)pole.mass;
  const Vec3d p = to_vec3d(unpack(pole.products)) / (double)pole.mass;
  // Cholesky's method gives three offsets whose outer products add up to the second moments.
  double left[3][3] = {{s.x, p.z, p.y}, {p.z, s.y, p.x}, {p.y, p.x, s.z}};
  for (int axis = 0; axis < 3; ++axis) {
    const double scale = left[axis][axis] > 1e-5 * fabs(s.x + s.y + s.z) ? 1 / sqrt(left[axis][axis]) : 0.0;
    const double column[3] = {left[axis][0] * scale, left[axis][1] * scale, left[axis][2] * scale};
    for (int i = 0; i < 9; ++i) left[i / 3][i % 3] -= column[i / 3] * column[i % 3];
    for (int side = 0; side < 2; ++side) {
      const Index at = first + item * pseudo_particles_per_node + (2 * axis + side);
      positions[at] = centre + vec3d(column[0], column[1], column[2]) * ((2 * side - 1) * sqrt(3.0));
      masses[at] = pole.mass / (int)pseudo_particles_per_node;
      if (softenings) softenings[at] = supports[item] * softening_per_support;
    }
  }
}

}  // namespace fieldwalk::sph
