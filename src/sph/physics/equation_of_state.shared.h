// The equations of state: adiabatic, isothermal, barotropic with P = c^2 rho (1 + (rho / rho_crit)^(gamma - 1)), and
// locally isothermal, in which c is a power of the distance from the origin.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::sph {

enum EosKind { adiabatic, isothermal, barotropic, locally_isothermal };

struct EquationOfState {
  int kind;
  float gamma;
  float isothermal_speed_squared, critical_density;  ///< Unless the gas is adiabatic.
  float slope, reference_radius;                     ///< Of a locally isothermal sound speed.
};

struct Thermal {
  float energy;  ///< Always P / ((gamma - 1) density).
  float pressure_over_density, sound_speed;
};

/// `integrated_energy` is the first internal energy plus all the work done since. Only adiabatic gas keeps it.
FW_FN Thermal thermal_state(EquationOfState eos, float integrated_energy, float density, Vec3d position) {
  // The two parts of P / density.
  float linear = 0;
  float polytropic = (eos.gamma - 1) * max(integrated_energy, 0.0f);
  if (eos.kind != adiabatic) {
    linear = eos.isothermal_speed_squared;
    if (eos.kind == locally_isothermal)
      linear *= exp(-2 * eos.slope * log(max((float)length(position) / eos.reference_radius, 1e-4f)));
    polytropic = eos.kind == barotropic ? linear * exp((eos.gamma - 1) * log(density / eos.critical_density)) : 0.0f;
  }
  const Thermal thermal = {(linear + polytropic) / (eos.gamma - 1), linear + polytropic,
                           sqrt(linear + eos.gamma * polytropic)};
  return thermal;
}

/// The internal energy that the gas has kept. It has radiated the rest.
FW_FN double retained_energy(EquationOfState eos, double integrated_energy, float density, Vec3d position) {
  return eos.kind == adiabatic ? integrated_energy : (double)thermal_state(eos, 0, density, position).energy;
}

}  // namespace fieldwalk::sph
