// The workflows that take no step: the densities and gravity of particles as they stand.
#pragma once

#include "sph/gravity/direct_sum.h"
#include "sph/workflow/run.h"

namespace fieldwalk::sph {

struct ForcesResult {
  Settings settings;  ///< With the defaults that were chosen.
  Snapshot snapshot;
  RankLoad load;
};

ForcesResult compute_forces(Device& device, Monitor& monitor, const Particles& particles, Settings settings,
                            Communicator& comm = Communicator::self());

struct StaticGravity {
  Buffer<double> accelerations;  ///< Three for each particle.
  Buffer<double> potentials;
};

/// The same gravity, for particles that are on the device already. They must be finite.
StaticGravity static_gravity(Buffer<Vec3d> positions, const Buffer<double>& masses, Settings settings);

}  // namespace fieldwalk::sph
