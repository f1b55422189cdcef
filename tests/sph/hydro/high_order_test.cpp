// The high-order scheme, against what it must get exactly and against known flows.
#include "base/statistics.h"
#include "sph/runs.h"

namespace fieldwalk::sph {
namespace {

ON_EVERY_DEVICE(HighOrder);

const Settings high_order{.gravity = false, .scheme = Scheme::high_order};

TEST_P(HighOrder, ALinearFlowOfRandomParticlesHasItsExactDivergenceAndNextToNoViscosity) {
  const std::vector<Vec3d> points = random_points(1500, 1);
  Particles gas = particles_at({points.begin(), points.end()}, 1, 1);
  for (Index i = 0; i < gas.size(); ++i) gas.velocities[i] = vec3d(points[i].y, 0, 0) - points[i] * 0.5;
  Settings settings = high_order;
  settings.conductivity = 0;
  const auto heating = [&](double alpha) {
    settings.alpha = alpha;
    Simulation simulation(device(), monitor, gas, settings);
    simulation.step_all_to(1e-9);
    return rates_of(simulation);
  };
  const HostArray<Vec4> inviscid = heating(0);
  const HostArray<Vec4> viscous = heating(1);
  std::vector<double> excess;
  for (Index i = 0; i < gas.size(); ++i) {
    if (length(points[i] - 0.5) > 0.25) continue;
    // du/dt = -(gamma - 1) u div v.
    ASSERT_NEAR(inviscid[i].w, 1, 2e-4);
    excess.push_back(viscous[i].w - 1);
  }
  EXPECT_LT(mean(excess), 1e-3);
}

TEST_P(HighOrder, TheRatesConserveMomentumAndEnergy) {
  Particles gas = plummer(1200, 1200);
  RandomStream random(2);
  for (Index i = 0; i < gas.size(); ++i) {
    gas.velocities[i] = random.normal_vector();
    gas.internal_energies[i] = random.uniform(0.1, 2);
  }
  Simulation simulation(device(), monitor, gas, high_order);
  // The viscosity acts from the second step on.
  simulation.step_all_to(1e-9);
  const HostArray<Vec4> rates = rates_of(simulation);
  Vec3d force{};
  double power = 0, size = 0;
  for (Index i = 0; i < gas.size(); ++i) {
    force += to_vec3d(xyz(rates[i])) * gas.masses[i];
    power += gas.masses[i] * (dot(to_vec3d(xyz(rates[i])), gas.velocities[i]) + rates[i].w);
    size += gas.masses[i] * length(xyz(rates[i]));
  }
  EXPECT_LT(length(force), 1e-5 * size);
  EXPECT_LT(fabs(power), 1e-5 * size);
}

TEST_P(HighOrder, ParticlesInAPlaneOrOnALineHaveFiniteForces) {
  for (const Int3 counts : {ints3(20, 20, 1), ints3(200, 1, 1)}) {
    const Particles gas = particles_at(tiled({{0.5, 0.5, 0.5}}, counts, 0.1), 1, 1);
    EXPECT_LT(run({device(), monitor, gas, high_order}, {.steps = 5}).drift(), 1e-3);
  }
}

TEST_P(HighOrder, SoundTravelsAtItsSpeed) {
  SKIP_ON_SLOW_OPENCL();
  auto [gas, settings, until] = tube(40, with_max_step(high_order, 0.25));
  for (Index i = 0; i < gas.size(); ++i) {
    const double phase = 2 * FW_PI * gas.positions[i].x;
    gas.positions[i].x += 1e-3 * std::cos(phase) / (2 * FW_PI);
    gas.velocities[i].x = 1e-3 * std::sin(phase);
    gas.internal_energies[i] *= 1 + 2e-3 / 3 * std::sin(phase);
  }
  const Particles end = run({device(), monitor, gas, settings}, {.until = 1}).snapshots.back().particles;
  double sine = 0, cosine = 0;
  for (Index i = 0; i < end.size(); ++i) {
    sine += end.velocities[i].x * std::sin(2 * FW_PI * end.positions[i].x);
    cosine += end.velocities[i].x * std::cos(2 * FW_PI * end.positions[i].x);
  }
  EXPECT_LT(fabs(atan2(cosine, sine)) / (2 * FW_PI), 0.004);
  EXPECT_NEAR(2e3 * std::hypot(sine, cosine) / static_cast<double>(end.size()), 1, 0.02);
}

TEST_P(HighOrder, AContactAtRestFeelsNoForce) {
  auto [gas, settings, until] = tube(20, high_order);
  for (Index i = 0; i < gas.size(); ++i) {
    const double density = gas.positions[i].x < 0.5 ? 4 : 1;
    gas.masses[i] *= density;
    gas.internal_energies[i] /= density;
  }
  for (const Vec4& own : rates_of({device(), monitor, gas, settings})) ASSERT_LT(length(xyz(own)), 2e-3);
}

TEST_P(HighOrder, NohsShockCompressesTheGasNearly64Times) {
  SKIP_ON_SLOW_OPENCL();
  const Log log =
      run({device(), monitor, make_problem("noh", 4000).particles, with_max_step(high_order, 0.15)}, {.until = 0.6});
  const Snapshot& gas = log.snapshots.back();
  std::vector<double> inner;
  for (Index i = 0; i < gas.particles.size(); ++i) {
    if (length(gas.particles.positions[i]) < 0.15) inner.push_back(gas.densities[i]);
  }
  EXPECT_NEAR(mean(inner), 64, 16);
  EXPECT_LT(log.drift(), 2e-3);
}

}  // namespace
}  // namespace fieldwalk::sph
