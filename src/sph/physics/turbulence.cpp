// Driven turbulence: each mode of the force is an Ornstein-Uhlenbeck process (Eswaran and Pope 1988), split into its
// solenoidal and compressive parts as Federrath and others (2010) do. The force depends on the seed and the time alone,
// so it is the same for any steps, ranks and restarts.
#include "compute/algorithms.h"
#include "compute/launch.h"
#include "compute/random.h"
#include "sph/physics/driving.h"
#include "sph/physics/turbulence.kernel.h"

namespace fieldwalk::sph {
namespace {

/// The process is drawn this often in a correlation time, and is linear in between.
constexpr int ticks_per_correlation = 16;

/// One of each pair of opposite modes, without amplitudes.
std::vector<DrivenMode> modes_within(std::array<double, 2> wavenumbers, Vec3d relative_sides) {
  const int max_waves = static_cast<int>(wavenumbers[1]);
  std::vector<DrivenMode> modes;
  for (int x = 0; x <= max_waves; ++x) {
    for (int y = -max_waves; y <= max_waves; ++y) {
      for (int z = -max_waves; z <= max_waves; ++z) {
        const double wavenumber = length(vec3d(x, y, z) / relative_sides);
        if (std::tuple(x, y, z) > std::tuple(0, 0, 0) && wavenumber > wavenumbers[0] - 1e-9 &&
            wavenumber < wavenumbers[1] + 1e-9)
          modes.push_back({{x, y, z}});
      }
    }
  }
  return modes;
}

class Turbulence : public Driving {
 public:
  Turbulence(const v1::sph::Turbulence& given, const Model& model)
      : Driving("TurbulentDriving"), given_(given), sides_(model.period().sides) {
    const double side = largest_component(sides_);
    const double speed = given.speed / model.units.speed;
    const double wavelength = 2 * side / (given.wavenumbers[0] + given.wavenumbers[1]);
    modes_ = modes_within(given.wavenumbers, sides_ / side);
    tick_ = wavelength / speed / ticks_per_correlation;
    // With this root mean square, the cascade carries the work away at about the wanted speed.
    const double acceleration = 1.7 * speed * speed / wavelength;
    const double weight = given.solenoidal;
    amplitude_ =
        acceleration / sqrt(static_cast<double>(modes_.size()) * (2 * weight * weight + std::pow(1 - weight, 2)));
  }

 private:
  /// The process as a sum over its past, from as far back as it is remembered.
  std::vector<DrivenMode> modes_at(Index tick) const {
    const double decay = exp(-1.0 / ticks_per_correlation);
    std::vector<Vec3d> parts(2 * modes_.size());
    for (Index past = tick - Index{6} * ticks_per_correlation; past <= tick; ++past) {
      RandomStream random(given_.seed, past);
      for (Vec3d& part : parts) part = part * decay + random.normal_vector() * sqrt(1 - decay * decay);
    }
    std::vector<DrivenMode> modes = modes_;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      DrivenMode& mode = modes[i / 2];
      const Vec3d k = to_vec3d(mode.waves) / sides_;
      const Vec3d along = k * (dot(k, parts[i]) / dot(k, k));
      (i % 2 == 0 ? mode.cosine : mode.sine) =
          to_vec3(((parts[i] - along) * given_.solenoidal + along * (1 - given_.solenoidal)) * amplitude_);
    }
    return modes;
  }

  Buffer<Vec4> rates(Step& step) override {
    const double ticks = step.time / step.model.units.time() / tick_;
    if (const auto tick = static_cast<Index>(floor(ticks)); std::exchange(known_tick_, tick) != tick)
      known_ = {modes_at(tick), modes_at(tick + 1)};
    std::vector<DrivenMode> modes = known_[0];
    const auto fraction = static_cast<float>(ticks - floor(ticks));
    for (std::size_t i = 0; i < modes.size(); ++i) {
      modes[i].cosine += (known_[1][i].cosine - modes[i].cosine) * fraction;
      modes[i].sine += (known_[1][i].sine - modes[i].sine) * fraction;
    }
    const Index gas = step.gas();
    Buffer<Vec4> rates(step.device, gas);
    Buffer<float> rows(step.device, 4 * gas);
    launch(step.device, sum_modes, gas, gas, sides_, static_cast<int>(modes.size()), upload(step.device, modes),
           step.positions, step.fields[field::mass], rates, rows);
    // Dense clumps would otherwise give the whole box a random walk.
    std::vector<double> sums = reduce_rows(rows, Reduction::sum, 4);
    step.domain.comm().all_reduce_sum_each<double>(sums);
    launch(step.device, remove_mean_driving, gas, to_vec3(vec3d(sums[0], sums[1], sums[2]) / sums[3]),
           static_cast<float>(tick_), rates, step.max_timesteps());
    return rates;
  }

  v1::sph::Turbulence given_;
  Vec3d sides_;
  std::vector<DrivenMode> modes_;
  double tick_, amplitude_;
  std::optional<Index> known_tick_;
  std::array<std::vector<DrivenMode>, 2> known_;
};

}  // namespace

std::unique_ptr<Term> turbulence(const Model& model, const Layout& layout) {
  if (!model.settings.turbulence || layout.totals[0] == 0) return nullptr;
  return std::make_unique<Turbulence>(*model.settings.turbulence, model);
}

}  // namespace fieldwalk::sph
