#pragma once

#include <optional>

namespace fieldwalk::sph {

struct Settings {
  bool gravity = true;
  double gravitational_constant = 1;
  std::optional<double> softening;  ///< Plummer-equivalent. By default, a quarter of the core's particle spacing.
  /// With this, a node acts whole if its radius is under that share of its distance. Otherwise each node's estimated
  /// error decides, which keeps 99 % of the accelerations within 1e-3.
  std::optional<double> theta;
  double gamma = 5.0 / 3;
  double neighbours = 64;
  double viscosity = 1;
  double courant = 0.3;  ///< The share of a smoothing length that a signal may cross in a step.
};

/// The reach of the softening spline, in Plummer-equivalent lengths.
inline constexpr double softening_support = 2.8;

}  // namespace fieldwalk::sph
