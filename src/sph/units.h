#pragma once

#include "sph/particles.h"
#include "sph/settings.h"

namespace fieldwalk::sph {

/// The device's units, in the user's. They bring a system's size, mass and speed near 1, since single precision cannot
/// hold a galaxy in grams. They are powers of two, so converting loses nothing.
struct Units {
  double length = 1, mass = 1, speed = 1;

  double time() const { return length / speed; }
  double specific_energy() const { return speed * speed; }
};

Units units_for(const Particles& particles, const Settings& settings);

/// Checks the settings and the particles, and fills in the settings that depend on them.
Settings completed(Settings settings, const Particles& particles);

}  // namespace fieldwalk::sph
