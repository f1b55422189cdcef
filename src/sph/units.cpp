#include "sph/units.h"

#include <numeric>

#include "base/error.h"
#include "base/maths.shared.h"

namespace fieldwalk::sph {
namespace {

double power_of_two_near(double value) { return value > 0 && isfinite(value) ? std::ldexp(1.0, std::ilogb(value)) : 1; }

}  // namespace

Units units_for(const Particles& particles, const Settings& settings) {
  const double radius = core_of(particles.positions).radius;
  const double mass = std::reduce(particles.masses.begin(), particles.masses.end());
  double squares = std::reduce(particles.internal_energies.begin(), particles.internal_energies.end());
  for (const Vec3d& velocity : particles.velocities) squares += dot(velocity, velocity);
  const double binding = settings.gravity ? settings.gravitational_constant * mass / radius : 0;
  const double speed = sqrt(squares / static_cast<double>(particles.size()) + binding);
  return {power_of_two_near(radius), power_of_two_near(mass), power_of_two_near(speed)};
}

Settings completed(Settings settings, const Particles& particles) {
  check_particles(particles);
  const auto require = [](bool holds, const char* name, double value, const char* rule) {
    if (!holds || !isfinite(value)) throw InputError("{} is {}, but must be {}", name, value, rule);
  };
  require(settings.gravitational_constant > 0, "G", settings.gravitational_constant,
          "positive; --no-gravity turns gravity off");
  require(settings.gamma > 1, "gamma", settings.gamma, "above 1");
  const double theta = settings.theta.value_or(0);
  require(theta >= 0 && theta < 1, "theta", theta, "at least 0 and below 1");
  require(settings.neighbours >= 12, "neighbours", settings.neighbours,
          "at least 12, since a particle itself counts as 10.7");
  const double radius = core_of(particles.positions).radius;
  const double spacing = radius * cbrt(4 * FW_PI / 3 / (0.5 * static_cast<double>(particles.size())));
  const double softening = settings.softening.value_or(spacing / 4);
  require(softening >= 1e-12 * radius, "softening", softening, "positive, and at least 1e-12 of the system's size");
  settings.softening = softening;
  return settings;
}

}  // namespace fieldwalk::sph
