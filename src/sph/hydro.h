// The sums over neighbours. Arrays are in the order of the input.
#pragma once

#include "sph/bodies.h"
#include "sph/settings.h"

namespace fieldwalk::sph {

struct Density {
  Buffer<float> supports, densities;
  Buffer<float> omegas;  ///< The correction for the gradient of the support, or 0 where that had to be capped.
};

/// Solves (4 pi / 3) H^3 density = neighbours mass, from the guessed `supports`, if there are any.
Density density_of(const Bodies& gas, double neighbours, Buffer<float> supports = {});

struct GasRates {
  Buffer<Vec4> rates;  ///< Acceleration, and heating in w.
  Buffer<float> divergences, signal_speeds;
};

/// `motions` holds velocities, and internal energies in w.
GasRates gas_rates_of(const Bodies& gas, const Density& density, const Buffer<Vec4>& motions, const Settings& settings);

}  // namespace fieldwalk::sph
