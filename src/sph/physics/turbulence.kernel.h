// Sums the Fourier modes of a driving force at the particles.
#pragma once

#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

struct DrivenMode {
  Int3 waves;  ///< Along each side of the box.
  Vec3 cosine, sine;
};

/// A place along a side, in 2^-32 of it. Sums of such angles wrap by themselves.
FW_FN Uint32 in_turns(double place) { return (Uint32)(Uint64)((place - floor(place)) * 4294967296.0); }

/// `rows` gets the three components of the force, and the mass.
FW_KERNEL(sum_modes, Index item, Index gas, Vec3d sides, int count, FW_IN(DrivenMode) modes, FW_IN(Vec3d) positions,
          FW_IN(float) masses, FW_OUT(Vec4) rates, FW_OUT(float) rows) {
  const Vec3d place = positions[item] / sides;
  const Uint32 x = in_turns(place.x);
  const Uint32 y = in_turns(place.y);
  const Uint32 z = in_turns(place.z);
  Vec3 sum = vec3(0, 0, 0);
  for (int i = 0; i < count; ++i) {
    const DrivenMode mode = modes[i];
    const Uint32 angle = x * (Uint32)mode.waves.x + y * (Uint32)mode.waves.y + z * (Uint32)mode.waves.z;
    sum += mode.cosine * cos_turns(angle) + mode.sine * cos_turns(angle - (1U << 30));
  }
  rates[item] = vec4(sum, 0);
  rows[item] = masses[item] * sum.x;
  rows[item + gas] = masses[item] * sum.y;
  rows[item + 2 * gas] = masses[item] * sum.z;
  rows[item + 3 * gas] = masses[item];
}

FW_KERNEL(remove_mean_driving, Index item, Vec3 mean, float longest_step, FW_OUT(Vec4) rates,
          FW_OUT(float) max_timestep) {
  rates[item] = vec4(xyz(rates[item]) - mean, 0);
  max_timestep[item] = min(max_timestep[item], longest_step);
}

}  // namespace fieldwalk::sph
