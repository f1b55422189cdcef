#pragma once

#include "sph/particles.h"

namespace fieldwalk::sph {

/// Evrard's (1988) cold gas sphere at rest: mass 1, radius 1, density falling as 1/r, and internal energy 0.05.
Particles evrard_sphere(Index count);

}  // namespace fieldwalk::sph
