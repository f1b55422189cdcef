// The records that the gas kernels keep for each particle.
#pragma once

#include "spatial/node.shared.h"

namespace fieldwalk::sph {

/// What a gas particle keeps from the end of its last step. Checkpoints store it as nine floats, so a new quantity
/// belongs in a field of its own.
struct GasState {
  float smoothing_length, density;
  float omega;       ///< The grad-h correction.
  float divergence;  ///< Of the velocity.
  float alpha;       ///< Of its artificial viscosity.
  Packed3 hydro_acceleration;
  float excess_power;  ///< The work of that beyond what du/dt allowed for, which saw a predicted velocity.
};

/// What the high-order scheme keeps of a particle's last sums. A symmetric matrix is xx, yy, zz, and yz, zx, xy.
struct GasGradients {
  Packed3 inverse_squares, inverse_products;  ///< The inverse of the neighbours' second moments, in smoothing lengths.
  Packed3 strain_squares, strain_products;    ///< The symmetric part of the velocity's gradient.
  Packed3 energy_gradient;
  float curl;
} __attribute__((aligned(16)));

/// The sums over its neighbours.
struct GasRates {
  Vec4 change;  ///< Acceleration, and du/dt in w.
  float divergence, curl;
  float signal_speed;
  float neighbour_timestep;  ///< The shortest of their steps, and its own.
};

/// The least and the greatest of each component of some velocities.
struct VelocityBox {
  Packed3 low, high;
};

}  // namespace fieldwalk::sph
