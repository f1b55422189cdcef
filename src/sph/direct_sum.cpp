#include "sph/direct_sum.h"

#include "base/statistics.h"

namespace fieldwalk::sph {
namespace {

/// The integral of 4 pi q^power W(q) for a kernel of unit support, by Simpson's rule.
double kernel_moment(int power, double from, double to) {
  constexpr int intervals = 64;
  double sum = 0;
  for (int i = 0; i <= intervals; ++i) {
    const double q = from + (to - from) * i / intervals;
    const int weight = i % intervals == 0 ? 1 : 2 + 2 * (i % 2);
    sum += weight * std::pow(q, power) * profile(cubic, static_cast<float>(q));
  }
  return 4 * FW_PI / profile_volume(cubic) * sum * (to - from) / (3 * intervals);
}

}  // namespace

DirectGravity direct_gravity(const Particles& particles, Index target, const Settings& settings) {
  const double own_softening = settings.softening_of(particles.type_of(target));
  DirectGravity sum{};
  for (Index i = 0; i < particles.size(); ++i) {
    if (i == target) continue;
    const double support = softening_support * max(own_softening, settings.softening_of(particles.type_of(i)));
    const double strength = settings.gravitational_constant * particles.masses[i];
    const Vec3d offset = particles.positions[i] - particles.positions[target];
    const double r = length(offset);
    const double enclosed = r < support ? kernel_moment(2, 0, r / support) : 1;
    if (r < support) sum.potential -= strength * kernel_moment(1, r / support, 1) / support;
    if (r == 0) continue;
    sum.acceleration += offset * (strength * enclosed / (r * r * r));
    sum.potential -= strength * enclosed / r;
  }
  return sum;
}

double direct_density(const Particles& particles, Index target, double support, const Settings& settings) {
  double sum = 0;
  for (Index i = 0; i < particles.gas(); ++i) {
    Vec3d offset = particles.positions[i] - particles.positions[target];
    for (int axis = 0; settings.box && axis < 3; ++axis)
      component(offset, axis) = std::remainder(component(offset, axis), component(*settings.box, axis));
    sum += particles.masses[i] * profile(settings.kernel, static_cast<float>(length(offset) / support));
  }
  return sum / (profile_volume(settings.kernel) * std::pow(support, 3));
}

GravityErrors gravity_errors(const Snapshot& snapshot, const Settings& settings, Index count) {
  const Index size = snapshot.particles.size();
  count = min(count, size);
  GravityErrors errors{std::vector<double>(count), std::vector<double>(count)};
  const auto relative = [](double error, double exact) {
    if (std::isnan(error)) return std::numeric_limits<double>::infinity();
    return error == 0 ? 0 : error / exact;
  };
#pragma omp parallel for schedule(dynamic)
  for (Index probe = 0; probe < count; ++probe) {
    const Index i = count == size ? probe : probe_place(size, probe);
    const DirectGravity exact = direct_gravity(snapshot.particles, i, settings);
    errors.accelerations[probe] =
        relative(length(snapshot.accelerations[i] - exact.acceleration), length(exact.acceleration));
    errors.potentials[probe] = relative(fabs(snapshot.potentials[i] - exact.potential), -exact.potential);
  }
  return errors;
}

}  // namespace fieldwalk::sph
