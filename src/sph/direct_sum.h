// Sums over every particle, in doubles and on the host, by which tests and benchmarks judge the tree.
#pragma once

#include "sph/settings.h"

namespace fieldwalk::sph {

struct DirectGravity {
  Vec3d acceleration;
  double potential;
};

/// The softened law comes from integrating the spline's mass, not from the tree's polynomials.
DirectGravity direct_gravity(const Particles& particles, Index target, const Settings& settings);

double direct_density(const Particles& particles, Index target, double support, const Settings& settings);

struct GravityErrors {
  std::vector<double> accelerations, potentials;
};

/// The relative errors in a snapshot, for at most `count` particles that are spread over all.
GravityErrors gravity_errors(const Snapshot& snapshot, const Settings& settings, Index count,
                             Ranks& ranks = Ranks::alone());

}  // namespace fieldwalk::sph
