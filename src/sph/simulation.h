#pragma once

#include "base/monitor.h"
#include "sph/hydro.h"
#include "sph/units.h"

namespace fieldwalk::sph {

struct Energies {
  double time = 0, kinetic = 0, thermal = 0, potential = 0;

  double total() const { return kinetic + thermal + potential; }
};

/// Particles on a device, with the forces that act on them now.
class Simulation {
 public:
  Simulation(Device& device, Monitor& monitor, const Particles& particles, const Settings& settings);

  const Settings& settings() const { return settings_; }
  double time() const { return time_; }
  Index steps() const { return steps_; }

  /// The longest stable step, which may be infinite. Throws a RunError that names the particle if there is none.
  double longest_step() const;

  /// One leapfrog step.
  void step_to(double time);

  Energies energies() const;
  Snapshot snapshot() const;

 private:
  void update_forces(double lead);
  void kick_by(double span);

  Device& device_;
  Monitor& monitor_;
  Settings settings_;
  Units units_;
  Particles constants_;  ///< Counts, identifiers and masses.
  double time_;
  Index steps_ = 0;
  bool has_warned_of_caps_ = false;

  Buffer<Vec3d> positions_, velocities_;
  Buffer<float> masses_;
  Buffer<double> internal_energies_;
  Buffer<Vec4> gravity_;
  Density density_;
  GasRates gas_;
};

}  // namespace fieldwalk::sph
