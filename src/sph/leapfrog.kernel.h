// Kick, drift, kick. The first `gas` particles are gas.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::sph {

FW_FN Vec3 acceleration_of(Index item, Index gas, FW_IN(Vec4) gravity, FW_IN(Vec4) rates) {
  return item < gas ? xyz(gravity[item]) + xyz(rates[item]) : xyz(gravity[item]);
}

FW_KERNEL(kick, Index item, Index gas, double span, FW_IN(Vec4) gravity, FW_IN(Vec4) rates, FW_OUT(Vec3d) velocities,
          FW_OUT(double) energies) {
  velocities[item] += to_vec3d(acceleration_of(item, gas, gravity, rates)) * span;
  if (item < gas) energies[item] += rates[item].w * span;
}

FW_KERNEL(drift, Index item, Index gas, double span, FW_IN(Vec3d) velocities, FW_IN(float) divergences,
          FW_OUT(Vec3d) positions, FW_OUT(float) supports) {
  positions[item] += velocities[item] * span;
  if (item < gas) supports[item] *= exp(clamp(divergences[item] * (float)span / 3, -0.5f, 0.5f));
}

/// The gas's velocities and energies `lead` later. The forces need them at the time of the positions.
FW_KERNEL(predict_motions, Index item, double lead, FW_IN(Vec4) gravity, FW_IN(Vec4) rates, FW_IN(Vec3d) velocities,
          FW_IN(double) energies, FW_OUT(Vec4) motions) {
  const Vec3 acceleration = xyz(gravity[item]) + xyz(rates[item]);
  motions[item] =
      vec4(to_vec3(velocities[item] + to_vec3d(acceleration) * lead), (float)(energies[item] + rates[item].w * lead));
}

struct StepArgs {
  float courant, softening;
  Index gas;
};

/// The longest safe step of each particle, or -1 if its rates are not finite.
FW_KERNEL(limit_steps, Index item, StepArgs args, FW_IN(Vec4) gravity, FW_IN(Vec4) rates, FW_IN(float) supports,
          FW_IN(float) signal_speeds, FW_IN(double) energies, FW_OUT(float) limits) {
  const float acceleration = length(acceleration_of(item, args.gas, gravity, rates));
  const float heating = item < args.gas ? rates[item].w : 0.0f;
  // A particle may fall through this share of the finest length that is resolved.
  const float fall = 0.025f;
  float limit =
      sqrt(2 * fall * (item < args.gas ? min(args.softening, supports[item]) : args.softening) / acceleration);
  if (item < args.gas) {
    limit = min(limit, args.courant * supports[item] / signal_speeds[item]);
    if (heating < 0 && energies[item] > 0) limit = min(limit, 0.5f * (float)energies[item] / -heating);
  }
  limits[item] = isfinite(acceleration + heating) ? limit : -1.0f;
}

/// Three rows of `count`: kinetic, thermal and potential energy.
FW_KERNEL(list_energies, Index item, Index count, Index gas, FW_IN(float) masses, FW_IN(Vec3d) velocities,
          FW_IN(double) energies, FW_IN(Vec4) gravity, FW_OUT(double) rows) {
  const double mass = masses[item];
  rows[item] = 0.5 * mass * dot(velocities[item], velocities[item]);
  rows[count + item] = item < gas ? mass * energies[item] : 0.0;
  rows[2 * count + item] = 0.5 * mass * gravity[item].w;
}

}  // namespace fieldwalk::sph
