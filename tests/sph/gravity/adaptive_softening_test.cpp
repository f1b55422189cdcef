// Adaptive softening, against direct sums and against the gradient of its own energy.
#include "sph/runs.h"

namespace fieldwalk::sph {
namespace {

ON_EVERY_DEVICE(AdaptiveSoftening);

/// Of a unit mass that is spread as the cubic spline, by summing its shells.
double spline_potential(double r, double support) {
  constexpr int shells = 200;
  if (r >= support) return -1 / r;
  double sum = 0;
  for (int i = 0; i < shells; ++i) {
    const double q = (i + 0.5) / shells;
    sum += 4 * FW_PI * q * q * profile(cubic, static_cast<float>(q)) / max(r, q * support);
  }
  return -sum / shells / profile_volume(cubic);
}

TEST_P(AdaptiveSoftening, APairHasTheMeanOfItsTwoPotentials) {
  const Particles particles = plummer(600, 400);
  for (const Walk walk : {Walk::tuned, Walk::plain}) {
    const Snapshot found =
        Simulation(device(), monitor, particles, {.softening = 0.05, .adaptive_softening = true}, {.walk = walk})
            .snapshot();
    const auto support = [&](Index i) { return i < 400 ? found.smoothing_lengths[i] : 2.8 * 0.05; };
    for (Index i = 0; i < 600; i += 23) {
      double sum = 0;
      for (Index j = 0; j < 600; ++j) {
        const double r = length(particles.positions[i] - particles.positions[j]);
        if (j != i)
          sum += particles.masses[j] * (spline_potential(r, support(i)) + spline_potential(r, support(j))) / 2;
      }
      ASSERT_NEAR(found.potentials[i] / sum, 1, 1e-3);
    }
  }
}

TEST_P(AdaptiveSoftening, TheForcesAreTheGradientOfTheEnergy) {
  Particles cold = plummer(300, 250);
  std::ranges::fill(cold.internal_energies, 0);
  for (const Scheme scheme : {Scheme::classic, Scheme::high_order}) {
    const Settings settings{.softening = 0.05, .theta = 0, .scheme = scheme, .adaptive_softening = true};
    // The gas swells, which changes every softening.
    const auto energy = [&](double growth) {
      Particles moved = cold;
      for (Index i = 0; i < cold.gas(); ++i) moved.positions[i] *= 1 + growth;
      return Simulation(device(), monitor, moved, settings).totals().potential;
    };
    const HostArray<Vec4> rates = rates_of({device(), monitor, cold, settings});
    double work = 0;
    for (Index i = 0; i < cold.gas(); ++i) work += cold.masses[i] * dot(to_vec3d(xyz(rates[i])), cold.positions[i]);
    EXPECT_NEAR(-work / ((energy(0.01) - energy(-0.01)) / 0.02), 1, 2e-3);
  }
}

TEST_P(AdaptiveSoftening, StepsFarShorterThanTheLongestAreWarnedOf) {
  run({device(), monitor, evrard_sphere(200), {.max_step = 1e5, .adaptive_softening = true}}, {.steps = 2});
  EXPECT_THAT(monitor.warnings(), warns_of("sink_density"));
}

TEST_P(AdaptiveSoftening, AFixedOneIsWarnedOfOnceTheGasHasShrunkWithinIt) {
  run({device(), monitor, evrard_sphere(500), {}}, {.steps = 1});
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
  run({device(), monitor, evrard_sphere(500), {.softening = 0.5}}, {.steps = 1});
  EXPECT_THAT(monitor.warnings(), warns_of("adaptive"));
}

}  // namespace
}  // namespace fieldwalk::sph
