#include "sph/gravity/ewald.h"

#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {
namespace {

/// Both sums stop where their Gaussians have fallen by exp(-this squared), or 1e-6.
constexpr double ewald_widths = 3.7;

}  // namespace

EwaldSum::EwaldSum(const Particles& sources, Vec3d sides)
    : sides_(sides),
      cutoff_(smallest_component(sides) / 2),
      alpha_(ewald_widths / cutoff_),
      mass_(std::reduce(sources.masses.begin(), sources.masses.end())) {
  const Vec3d max_waves = sides * (ewald_widths * alpha_ / FW_PI);
  max_waves_ = {static_cast<int>(max_waves.x), static_cast<int>(max_waves.y), static_cast<int>(max_waves.z)};
  for (int z = 0; z <= max_waves_.z; ++z) {
    for (int y = -max_waves_.y; y <= max_waves_.y; ++y) {
      for (int x = -max_waves_.x; x <= max_waves_.x; ++x) {
        if (std::tuple(z, y, x) > std::tuple(0, 0, 0) && length(vec3d(x, y, z) / max_waves) < 1)
          waves_.push_back({x, y, z});
      }
    }
  }
  amplitudes_.resize(waves_.size());
  constexpr int parts = 64;
#pragma omp parallel for ordered schedule(static, 1)
  for (int part = 0; part < parts; ++part) {
    std::vector<std::complex<double>> sums(waves_.size());
    Phasors phasors;
    const Range own = BlockDistribution{part, parts}.of(sources.size());
    for (Index i = own.first; i < own.end(); ++i) {
      set_phasors(phasors, -sources.positions[i]);
      for (std::size_t w = 0; w < waves_.size(); ++w) sums[w] += sources.masses[i] * phasor_of(phasors, waves_[w]);
    }
#pragma omp ordered
    std::ranges::transform(amplitudes_, sums, amplitudes_.begin(), std::plus());
  }
}

void EwaldSum::set_phasors(Phasors& phasors, Vec3d position) const {
  for (int axis = 0; axis < 3; ++axis) {
    const int max_waves = component(max_waves_, axis);
    const double angle = 2 * FW_PI * component(position, axis) / component(sides_, axis);
    const std::complex<double> turn = std::polar(1.0, angle);
    phasors[axis].assign(1, std::polar(1.0, -max_waves * angle));
    for (int wave = -max_waves; wave < max_waves; ++wave) phasors[axis].push_back(phasors[axis].back() * turn);
  }
}

std::optional<Vec3d> EwaldSum::nearest(Vec3d offset) const {
  offset = nearest_image(offset, sides_);
  return length(offset) < cutoff_ ? std::optional(offset) : std::nullopt;
}

void EwaldSum::remove_smooth_part(DirectGravity& sum, Vec3d offset, double mass) const {
  const double r = length(offset);
  const double peak = 2 * alpha_ / sqrt(FW_PI);
  const double minus_potential = r > 0 ? std::erf(alpha_ * r) / r : peak;
  sum.potential += mass * minus_potential;
  if (r > 0) sum.acceleration -= offset * (mass * (minus_potential - peak * exp(-alpha_ * alpha_ * r * r)) / (r * r));
}

DirectGravity EwaldSum::smooth_part_at(Vec3d position) const {
  const double volume = volume_of(sides_);
  DirectGravity sum{{}, FW_PI * mass_ / (alpha_ * alpha_ * volume)};
  Phasors phasors;
  set_phasors(phasors, position);
  for (std::size_t w = 0; w < waves_.size(); ++w) {
    const Vec3d k = to_vec3d(waves_[w]) * (2 * FW_PI) / sides_;
    const double weight = 8 * FW_PI / volume * exp(-dot(k, k) / (4 * alpha_ * alpha_)) / dot(k, k);
    const std::complex<double> wave = amplitudes_[w] * phasor_of(phasors, waves_[w]) * weight;
    sum.acceleration -= k * wave.imag();
    sum.potential -= wave.real();
  }
  return sum;
}

}  // namespace fieldwalk::sph
