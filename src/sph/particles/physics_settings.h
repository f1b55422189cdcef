// Checks the settings of sinks, external potentials, cooling, driving and a disc's viscosity.
#pragma once

#include "sph/particles/settings.h"

namespace fieldwalk::sph {

/// It fills in the accretion radius too. The settings of gravity and of the gas must be complete.
void complete_physics(Settings& settings, const ParticleSummary& summary);

}  // namespace fieldwalk::sph
