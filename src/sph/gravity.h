#pragma once

#include "sph/bodies.h"
#include "sph/units.h"

namespace fieldwalk::sph {

/// Plummer-equivalent lengths in the device's units.
struct Softenings {
  float common = 0;
  Buffer<float> each;  ///< Empty if all particles have the common one.
};

Softenings softenings_of(Device& device, const Particles& particles, const Settings& settings, const Units& units);

/// Gives each target its acceleration, with its potential in w, in the order of the input. The earlier values set each
/// particle's tolerance; if `gravity` is empty, they are guessed.
void update_gravity(Buffer<Vec4>& gravity, const Bodies& bodies, const Softenings& softenings, const Settings& settings,
                    const Units& units);

}  // namespace fieldwalk::sph
