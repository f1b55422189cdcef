#include "sph/simulation.h"

#include <numeric>

#include "base/statistics.h"
#include "compute/random.h"
#include "sph/direct_sum.h"
#include "sph/evolve.h"
#include "sph/evrard.h"
#include "support/testing.h"

namespace fieldwalk::sph {
namespace {

ON_EVERY_DEVICE(Sph);

/// Unequal masses in a Plummer sphere. The first `gas` are gas.
Particles plummer(Index count, Index gas) {
  Particles particles = evrard_sphere(count);
  particles.counts = {gas, count - gas};
  particles.internal_energies.resize(gas);
  RandomStream random(1);
  for (Index i = 0; i < count; ++i) {
    particles.positions[i] = random.direction() / sqrt(std::pow(random.uniform(0.001, 0.99), -2.0 / 3) - 1);
    particles.masses[i] *= random.uniform(0.5, 1.5);
  }
  return particles;
}

/// The 99th percentile of the relative errors of acceleration and potential.
double gravity_error(const Snapshot& snapshot, double softening, Index stride) {
  std::vector<double> errors;
  for (Index i = 0; i < snapshot.particles.size(); i += stride) {
    const DirectGravity exact = direct_gravity(snapshot.particles, i, softening);
    errors.push_back(max(length(snapshot.accelerations[i] - exact.acceleration) / length(exact.acceleration),
                         fabs(snapshot.potentials[i] / exact.potential - 1)));
    EXPECT_TRUE(isfinite(errors.back()));
  }
  return percentile(errors, 99);
}

struct Log {
  std::vector<Snapshot> snapshots;
  std::vector<Energies> energies;
};

Log run(Simulation simulation, const Schedule& schedule) {
  Log log;
  Monitor monitor;
  evolve(simulation, monitor, completed(schedule, simulation.time()),
         {[&](const Snapshot& snapshot) { log.snapshots.push_back(snapshot); },
          [&](const Energies& energies) { log.energies.push_back(energies); }});
  return log;
}

TEST_P(Sph, GravityMatchesTheDirectSum) {
  for (const double softening : {1e-5, 0.1}) {
    EXPECT_LT(gravity_error(Simulation(device(), monitor, plummer(8000, 0), {.softening = softening}).snapshot(),
                            softening, 20),
              1e-3);
  }
}

TEST_P(Sph, NoParticleOfALatticeFeelsItself) {
  const Particles sphere = evrard_sphere(30000);
  const Snapshot snapshot = Simulation(device(), monitor, sphere, {.softening = 1e-7}).snapshot();
  for (Index i = 0; i < sphere.size(); ++i) ASSERT_NEAR(snapshot.potentials[i], length(sphere.positions[i]) - 2, 0.05);
}

TEST_P(Sph, GravityIsExactWhenEveryNodeIsOpened) {
  EXPECT_LT(
      gravity_error(Simulation(device(), monitor, plummer(500, 0), {.softening = 0.1, .theta = 0}).snapshot(), 0.1, 1),
      2e-5);
}

TEST_P(Sph, GravitySurvivesAPileAndARunawayFarFromTheOrigin) {
  Particles particles = plummer(6000, 0);
  std::fill_n(particles.positions.begin() + 5000, 999, vec3d(0.25, 0.25, 0.25));
  particles.positions.back() = {1e7, 0, 0};
  for (Vec3d& position : particles.positions) position += 1e6;
  EXPECT_LT(gravity_error(Simulation(device(), monitor, particles, {.softening = 1e-3}).snapshot(), 1e-3, 17), 2e-3);
}

TEST_P(Sph, DensityCountsEveryGasNeighbourAndNothingElse) {
  const Particles particles = plummer(5000, 3000);
  for (const double neighbours : {20, 64, 900}) {
    const Snapshot snapshot = Simulation(device(), monitor, particles, {.neighbours = neighbours}).snapshot();
    for (Index i = 0; i < particles.gas(); i += 7) {
      const double support = snapshot.smoothing_lengths[i];
      ASSERT_NEAR(snapshot.densities[i] / direct_density(particles, i, support), 1, 5e-4);
      ASSERT_NEAR(4 * FW_PI / 3 * std::pow(support, 3) * snapshot.densities[i] / particles.masses[i] / neighbours, 1,
                  1e-3);
    }
  }
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
}

TEST_P(Sph, TooFewOrCoincidentParticlesAreCappedAndReported) {
  Particles pile = evrard_sphere(300);
  std::fill_n(pile.positions.begin(), 100, vec3d(0, 0, 0));
  for (const Particles& particles : {evrard_sphere(1), evrard_sphere(3), pile}) {
    Monitor own;
    const Simulation simulation(device(), own, particles, {});
    EXPECT_GT(simulation.longest_step(), 0);
    EXPECT_THAT(own.warnings(), warns_of("capped"));
  }
}

TEST_P(Sph, TwoBodiesCloseTheirCircularOrbit) {
  const Particles pair{.counts = {0, 2},
                       .positions = {{-0.5, 0, 0}, {0.5, 0, 0}},
                       .velocities = {{0, -0.5, 0}, {0, 0.5, 0}},
                       .masses = {0.5, 0.5},
                       .ids = {1, 2}};
  const Log log = run({device(), monitor, pair, {.softening = 0.01}}, {.until = 2 * FW_PI});
  EXPECT_LT(length(log.snapshots.back().particles.positions[0] - pair.positions[0]), 2e-3);
  EXPECT_NEAR(log.energies.back().total(), -0.125, 1e-5);
}

TEST_P(Sph, ACollapseKeepsEnergyAndMakesEntropy) {
  const Log log = run({device(), monitor, evrard_sphere(1000), {.softening = 0.02}}, {.until = 1.5});
  EXPECT_NEAR(log.energies.front().potential, -2.0 / 3, 0.02);
  for (const Energies& now : log.energies) ASSERT_NEAR(now.total() / log.energies.front().total(), 1, 5e-3);
  const Energies hottest = std::ranges::max(log.energies, {}, &Energies::thermal);
  EXPECT_NEAR(hottest.time, 1.2, 0.2);
  EXPECT_GT(hottest.thermal, 1);
  const auto entropy = [](const Snapshot& gas, Index i) {
    return gas.particles.internal_energies[i] / std::pow(gas.densities[i], 2.0 / 3);
  };
  for (Index i = 0; i < 1000; ++i)
    ASSERT_GT(entropy(log.snapshots.back(), i), 0.98 * entropy(log.snapshots.front(), i));
}

TEST_P(Sph, PressureKeepsMomentum) {
  const Particles gas = plummer(1500, 1500);
  const Particles after = run({device(), monitor, gas, {.gravity = false}}, {.steps = 10}).snapshots.back().particles;
  Vec3d momentum{};
  double motion = 0;
  for (Index i = 0; i < after.size(); ++i) {
    momentum += after.velocities[i] * after.masses[i];
    motion += length(after.velocities[i]) * after.masses[i];
  }
  EXPECT_LT(length(momentum), 1e-6 * motion);
}

TEST_P(Sph, GramsAndCentimetresGiveTheSameCollapse) {
  const double length_unit = 3e21, mass_unit = 2e43, constant = 6.674e-8;
  const double speed = sqrt(constant * mass_unit / length_unit);
  Particles cgs = evrard_sphere(400);
  for (Vec3d& position : cgs.positions) position *= length_unit;
  for (double& mass : cgs.masses) mass *= mass_unit;
  for (double& energy : cgs.internal_energies) energy *= speed * speed;
  const Energies plain =
      run({device(), monitor, evrard_sphere(400), {}}, {.until = 0.3, .max_step = 0.03}).energies.back();
  const Energies large = run({device(), monitor, cgs, {.gravitational_constant = constant}},
                             {.until = 0.3 * length_unit / speed, .max_step = 0.03 * length_unit / speed})
                             .energies.back();
  EXPECT_NEAR(large.kinetic / (mass_unit * speed * speed) / plain.kinetic, 1, 1e-3);
}

TEST_P(Sph, OutputsFallExactlyOnTheirTimes) {
  Particles gas = evrard_sphere(100);
  gas.time = 0.05;
  const Log log = run({device(), monitor, gas, {}}, {.until = 0.35, .snapshot_every = 0.1, .max_step = 0.15});
  std::vector<double> snapshots, energies;
  for (const Snapshot& snapshot : log.snapshots) snapshots.push_back(snapshot.particles.time);
  for (const Energies& now : log.energies) energies.push_back(now.time);
  EXPECT_THAT(snapshots, testing::Pointwise(testing::DoubleEq(), {0.05, 0.1, 0.2, 0.3, 0.35}));
  EXPECT_THAT(energies, testing::Pointwise(testing::DoubleEq(), {0.05, 0.15, 0.3, 0.35}));
}

TEST_P(Sph, BadParticlesAndSettingsAreNamed) {
  Particles gas = evrard_sphere(100);
  EXPECT_THAT([&] { Simulation(device(), monitor, gas, {.gamma = 1}); }, is_refused("gamma"));
  EXPECT_THAT([&] { completed(Schedule{.until = 1}, 2); }, is_refused("--until", "absolute"));
  gas.internal_energies[41] = -1;
  EXPECT_THAT([&] { Simulation(device(), monitor, gas, {}); }, is_refused("particle 42", "InternalEnergy"));
}

}  // namespace
}  // namespace fieldwalk::sph
