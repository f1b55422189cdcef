#include "sph/direct_sum.h"

#include "sph/settings.h"
#include "sph/spline.shared.h"

namespace fieldwalk::sph {
namespace {

/// The integral of 4 pi q^power W(q) for a kernel of unit support, by Simpson's rule.
double kernel_moment(int power, double from, double to) {
  constexpr int intervals = 64;
  double sum = 0;
  for (int i = 0; i <= intervals; ++i) {
    const double q = from + (to - from) * i / intervals;
    const int weight = i % intervals == 0 ? 1 : 2 + 2 * (i % 2);
    sum += weight * std::pow(q, power) * spline(static_cast<float>(q));
  }
  return 4 * FW_PI / FW_SPLINE_VOLUME * sum * (to - from) / (3 * intervals);
}

}  // namespace

DirectGravity direct_gravity(const Particles& particles, Index target, double softening) {
  const double support = softening_support * softening;
  DirectGravity sum{};
  for (Index i = 0; i < particles.size(); ++i) {
    if (i == target) continue;
    const Vec3d offset = particles.positions[i] - particles.positions[target];
    const double r = length(offset);
    const double enclosed = r < support ? kernel_moment(2, 0, r / support) : 1;
    if (r < support) sum.potential -= particles.masses[i] * kernel_moment(1, r / support, 1) / support;
    if (r == 0) continue;
    sum.acceleration += offset * (particles.masses[i] * enclosed / (r * r * r));
    sum.potential -= particles.masses[i] * enclosed / r;
  }
  return sum;
}

double direct_density(const Particles& particles, Index target, double support) {
  double sum = 0;
  for (Index i = 0; i < particles.gas(); ++i) {
    sum += particles.masses[i] *
           spline(static_cast<float>(length(particles.positions[i] - particles.positions[target]) / support));
  }
  return sum / (FW_SPLINE_VOLUME * std::pow(support, 3));
}

}  // namespace fieldwalk::sph
