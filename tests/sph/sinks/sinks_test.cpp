// Sinks: their orbits against Kepler's, and what accretion, creation and merging conserve.
#include "sph/runs.h"

namespace fieldwalk::sph {
namespace {

ON_EVERY_DEVICE(SinkRuns);

Particles with_sink(Particles particles, double mass, Vec3d position, Vec3d velocity) {
  ++particles.counts[sink_type];
  particles.positions.push_back(position);
  particles.velocities.push_back(velocity);
  particles.masses.push_back(mass);
  particles.ids.push_back(particles.size());
  return particles;
}

void expect_conserved(const Log& log, double momentum, double energy) {
  const Totals &first = log.totals.front(), &last = log.totals.back();
  const auto mass = [](const Snapshot& own) {
    return std::reduce(own.particles.masses.begin(), own.particles.masses.end());
  };
  EXPECT_NEAR(mass(log.snapshots.back()), mass(log.snapshots.front()), 1e-12);
  EXPECT_LT(length(last.momentum - first.momentum), momentum);
  EXPECT_LT(length(last.angular_momentum - first.angular_momentum), momentum);
  EXPECT_LT(log.drift(), energy);
}

TEST_P(SinkRuns, AnEccentricPairAloneFollowsKeplerAtFourthOrder) {
  const double speed = 0.5 * sqrt(0.1 / 1.9);
  const Particles pair = with_sink(with_sink({}, 0.5, {0.95, 0, 0}, {0, speed, 0}), 0.5, {-0.95, 0, 0}, {0, -speed, 0});
  const auto miss = [&](double accuracy) {
    const Log log = run(
        {device(), monitor, pair, {.max_step = 7, .step_accuracy = accuracy, .sinks = true, .accretion_radius = 0.01}},
        {.until = 20 * FW_PI});
    return length(log.snapshots.back().particles.positions[0] - pair.positions[0]);
  };
  EXPECT_LT(miss(0.025), 1e-6);
  EXPECT_GT(miss(0.1) / miss(0.05), 12);
}

TEST_P(SinkRuns, ABoundPairMergesIntoTheHeavierAndKeepsItsSpin) {
  const Particles pair = with_sink(with_sink({}, 1, {1, 0, 0}, {0, 0.1, 0.2}), 3, {0, 0, 0}, {0, 0, 0.2});
  const Log log =
      run({device(), monitor, pair, {.max_step = 0.1, .sinks = true, .accretion_radius = 0.05}}, {.until = 1});
  EXPECT_THAT(log.snapshots.back().particles.ids, testing::ElementsAre(2));
  expect_conserved(log, 1e-8, 1e-6);
}

TEST_P(SinkRuns, ColdGasArrivesAtItsFreeFallTimeUntilNoneIsLeft) {
  Particles gas = particles_at(even_ball(1000, {}), 1e-3, 0);
  for (Index i = 0; i < gas.size(); ++i)
    gas.velocities[i] = vec3d(-gas.positions[i].y, gas.positions[i].x, 0) * 0.05 + vec3d(0.3, 0, 0);
  const Settings settings{
      .eos = Eos::isothermal, .sound_speed = 0.001, .max_step = 0.1, .sinks = true, .accretion_radius = 0.05};
  const Log log =
      run({device(), monitor, with_sink(gas, 1, {}, {0.3, 0, 0}), settings}, {.until = 1.4, .snapshot_every = 0.7});
  // Gas from within r has arrived when t = pi/2 sqrt(r^3 / 2GM).
  EXPECT_NEAR((log.snapshots[1].particles.masses.back() - 1) / 1e-3, 8 * 0.49 / (FW_PI * FW_PI), 0.06);
  EXPECT_EQ(log.snapshots.back().particles.gas(), 0);
  expect_conserved(log, 1e-6, 2e-3);
}

TEST_P(SinkRuns, GasThatFliesPastIsNotAccreted) {
  Particles gas = particles_at(tiled({{0, 0, 0}}, {100, 1, 1}, 0.01), 1e-6, 1e-6);
  for (Vec3d& position : gas.positions) position += vec3d(-1.5, 0.09, 0);
  gas.velocities.assign(gas.size(), {100, 0, 0});
  const Log log = run({device(),
                       monitor,
                       with_sink(gas, 1, {}, {}),
                       {.gravity = false, .max_step = 0.03, .sinks = true, .accretion_radius = 0.1}},
                      {.until = 0.03});
  EXPECT_EQ(log.snapshots.back().particles.gas(), 100);
}

TEST_P(SinkRuns, ACoreBesideASinkBecomesOneOnlyWhenItIsFarDenser) {
  Particles core = evrard_sphere(300);
  for (Index i = 0; i < core.size(); ++i) {
    core.velocities[i] = core.positions[i] * -0.1;
    core.positions[i] *= 0.1;
  }
  for (const auto& [density, sinks] : {std::pair{100, 1}, {1, 2}}) {
    const Settings settings{
        .max_step = 1e-4, .adaptive_softening = true, .accretion_radius = 1, .sink_density = density};
    const Log log = run({device(), monitor, with_sink(core, 1, {1.5, 0, 0}, {}), settings}, {.steps = 2});
    EXPECT_EQ(log.snapshots.back().particles.counts[sink_type], sinks);
  }
}

TEST_P(SinkRuns, ACollapseMakesOneSinkButWarmGasNone) {
  SKIP_ON_SLOW_OPENCL();
  Settings settings{
      .eos = Eos::isothermal, .sound_speed = 0.2, .max_step = 0.1, .adaptive_softening = true, .sink_density = 300};
  const Log log = run({device(), monitor, evrard_sphere(1500), settings}, {.until = 1});
  const Particles& end = log.snapshots.back().particles;
  EXPECT_EQ(end.counts[sink_type], 1);
  EXPECT_GT(end.masses.back(), 0.4);
  EXPECT_EQ(end.ids.back(), 1501);
  expect_conserved(log, 5e-3, 0.03);

  Particles warm = evrard_sphere(500);
  for (Index i = 0; i < warm.size(); ++i) warm.velocities[i] = warm.positions[i] * -0.1;
  settings.sound_speed = 2;
  settings.sink_density = 0.5;
  EXPECT_EQ(run({device(), monitor, warm, settings}, {.steps = 3}).snapshots.back().particles.counts[sink_type], 0);
}

}  // namespace
}  // namespace fieldwalk::sph
