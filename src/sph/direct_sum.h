// Sums over every particle, in doubles and on the host, by which tests and benchmarks judge the tree.
#pragma once

#include "sph/particles.h"

namespace fieldwalk::sph {

struct DirectGravity {
  Vec3d acceleration;
  double potential;
};

/// With G = 1. The softened law comes from integrating the spline's mass, not from the tree's polynomials.
DirectGravity direct_gravity(const Particles& particles, Index target, double softening);

double direct_density(const Particles& particles, Index target, double support);

}  // namespace fieldwalk::sph
