// What the kernels of the integrator and of its terms share: the kick and drift factors of a step (Quinn, Katz, Stadel
// and Lake 1997), and the rows in which energies are summed.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::sph {

/// The integral of a weight over time, from a particle's last step until now. Each particle began at its own phase, so
/// this is a cubic in the phase that has passed since. In static space the weight is 1, and only `linear` is not 0.
struct StepFactor {
  double linear, quadratic, cubic;
};

struct StepFactors {
  double phase;      ///< Of the present, within the cycle.
  StepFactor drift;  ///< Takes a velocity to a displacement.
  StepFactor kick;   ///< Takes an acceleration to a change in velocity.
  StepFactor dt;     ///< Takes any other rate, such as du/dt, to its change.
};

FW_FN double factor_over(StepFactor factor, double elapsed_phase) {
  return elapsed_phase * (factor.linear + elapsed_phase * (factor.quadratic + elapsed_phase * factor.cubic));
}

FW_FN Vec3d predicted_velocity(StepFactors step, double phase, Vec3d velocity, Vec4 rates) {
  return velocity + to_vec3d(xyz(rates)) * factor_over(step.kick, step.phase - phase);
}

/// The longest step on an orbit of this squared frequency, where the field changes `crossing_rate` times in unit time.
FW_FN float orbit_timestep(float accuracy, float frequency_squared, float crossing_rate) {
  return 2 * accuracy / max(sqrt(frequency_squared), 0.25f * crossing_rate);
}

/// Each row holds partial sums. That of an item is over the particles item, item + partials, and so on.
enum TotalRow {
  kinetic_row = 0,
  thermal_row = 1,
  potential_row = 2,
  radiated_row = 3,
  momentum_row = 4,
  angular_momentum_row = 7,
  mass_row = 10,
  total_rows = 11
};

}  // namespace fieldwalk::sph
