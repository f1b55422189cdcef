// External potentials, cooling, a disc's viscosity and driving, against exact solutions.
#include "base/statistics.h"
#include "sph/runs.h"

namespace fieldwalk::sph {
namespace {

ON_EVERY_DEVICE(SourceTerms);

using Kind = Potential::Type;
using v1::sph::Cooling;

/// Each has a mass of 3 and a scale of 0.7, and is paired with its potential for G = 2.
const std::vector<std::pair<Potential, double (*)(Vec3d)>> known_potentials{
    {{Kind::point_mass, 3}, [](Vec3d x) { return -6 / length(x); }},
    {{Kind::plummer, 3, 0.7}, [](Vec3d x) { return -6 / std::hypot(length(x), 0.7); }},
    {{Kind::hernquist, 3, 0.7}, [](Vec3d x) { return -6 / (length(x) + 0.7); }},
    {{Kind::nfw, 3, 0.7}, [](Vec3d x) { return -6 * std::log1p(length(x) / 0.7) / length(x); }},
    {{Kind::miyamoto_nagai, 3, 0.7, 0.2},
     [](Vec3d x) { return -6 / std::hypot(x.x, x.y, 0.7 + std::hypot(x.z, 0.2)); }},
    {{Kind::uniform, 3, 0.7},
     [](Vec3d x) { return length(x) > 0.7 ? -6 / length(x) : -3 * (3 - dot(x, x) / 0.49) / 0.7; }},
    {{.type = Kind::uniform, .acceleration = std::array{1.0, 0.0, -2.0}}, [](Vec3d x) { return 2 * x.z - x.x; }}};

TEST_P(SourceTerms, EachPotentialHasItsEnergyAndPullsDownItsGradient) {
  const Vec3d centre{0.1, 0.2, -0.3};
  const Particles stars = plummer(40, 0);
  for (auto [potential, exact] : known_potentials) {
    potential.centre = sides_of(centre);
    const Simulation simulation(device(), monitor, stars,
                                {.G = 2, .gravity = false, .potentials = {potential, potential}});
    const HostArray<Vec4> rates = rates_of(simulation);
    double energy = 0;
    for (Index i = 0; i < stars.size(); ++i) {
      const Vec3d x = stars.positions[i] - centre;
      energy += 2 * stars.masses[i] * exact(x);
      for (const Vec3d axis : {vec3d(1, 0, 0), vec3d(0, 1, 0), vec3d(0, 0, 1)})
        ASSERT_NEAR(dot(to_vec3d(xyz(rates[i])), axis), (exact(x - axis * 1e-6) - exact(x + axis * 1e-6)) / 1e-6,
                    1e-5 * length(xyz(rates[i])));
    }
    EXPECT_NEAR(simulation.totals().potential / energy, 1, 1e-6);
  }
}

TEST_P(SourceTerms, AnEccentricOrbitInAPotentialCloses) {
  Particles star = particles_at({{1.6, 0, 0}}, 1, {});
  star.velocities[0].y = 0.5;
  const Log log = run({device(), monitor, star, {.gravity = false, .max_step = 1, .potentials = {{.mass = 1}}}},
                      {.until = 2 * FW_PI});
  EXPECT_LT(length(log.snapshots.back().particles.positions[0] - star.positions[0]), 0.01);
  EXPECT_LT(log.drift(), 2e-3);
}

TEST_P(SourceTerms, ATableCoolsExactlyInOneLongStepAndStopsAtItsFirstRow) {
  // The rate goes as u^2, then as u, and then as 1/u.
  const Cooling table{.internal_energy = {0.01, 0.1, 0.3, 0.6}, .rate = {2, 200, 600, 300}};
  const auto [gas, settings, until] = tube(5, {.cooling = table});
  for (const double time : {1e-3, 2e-3, 4e-3, 0.03}) {
    Simulation simulation(device(), monitor, gas, settings);
    simulation.step_all_to(time);
    const Snapshot end = simulation.snapshot();
    double u = 0.9;
    for (int step = 0; step < 1'000'000; ++step)
      u = max(0.01, u - end.densities[0] * min(min(2e4 * u * u, 2000 * u), 180 / u) * time / 1e6);
    EXPECT_NEAR(end.particles.internal_energies[0] / u, 1, 1e-3) << time;
    EXPECT_NEAR(simulation.totals().conserved_energy(), 0.9, 1e-5);
  }
}

/// In a wide, even ball the orbital frequency is the same everywhere.
Potential ball_with_frequency(double frequency) { return {Kind::uniform, 1e3 * frequency * frequency, 10}; }

TEST_P(SourceTerms, BetaCoolsInOrbitalTimes) {
  const auto [gas, settings, until] =
      tube(5, {.max_step = 0.5, .potentials = {ball_with_frequency(1e-3)}, .cooling = Cooling{.beta = 5e-4}});
  const Log log = run({device(), monitor, gas, settings}, {.until = 1});
  EXPECT_NEAR(log.totals.back().thermal, 0.9 * exp(-2), 1e-4);
  EXPECT_LT(log.drift(), 1e-5);
}

TEST_P(SourceTerms, AShearWaveDecaysAtTheViscosityThatAlphaGives) {
  SKIP_ON_SLOW_OPENCL();
  constexpr double nu = 0.02;
  auto [gas, settings, until] = tube(24, {.eos = Eos::isothermal,
                                          .sound_speed = 0.5,
                                          .alpha = 0,
                                          .max_step = 0.25,
                                          .scheme = Scheme::high_order,
                                          .potentials = {ball_with_frequency(1e-3)},
                                          .disc_alpha = nu * 1e-3 / 0.25});
  for (Index i = 0; i < gas.size(); ++i) gas.velocities[i].y = 0.2 * std::sin(2 * FW_PI * gas.positions[i].x);
  const Log log = run({device(), monitor, gas, settings}, {.until = 0.5});
  EXPECT_NEAR(-std::log(log.totals.back().kinetic / log.totals.front().kinetic) / (4 * FW_PI * FW_PI) / nu, 1, 0.1);
  EXPECT_LT(log.drift(), 1e-4);
}

TEST_P(SourceTerms, LocallyIsothermalGasTakesItsTemperatureFromWhereItIs) {
  const Log log = run({device(),
                       monitor,
                       evrard_sphere(300),
                       {.eos = Eos::locally_isothermal,
                        .sound_speed = 0.3,
                        .max_step = 0.05,
                        .sound_speed_slope = 0.4,
                        .reference_radius = 2}},
                      {.until = 0.2});
  const Particles& gas = log.snapshots.back().particles;
  for (Index i = 0; i < gas.size(); ++i)
    ASSERT_NEAR(gas.internal_energies[i] / (1.5 * 0.09 * std::pow(length(gas.positions[i]) / 2, -0.8)), 1, 1e-4);
  EXPECT_LT(log.drift(), 5e-3);
}

TEST_P(SourceTerms, DrivingKeepsTheGasNearItsSpeedAndAccountsForItsWork) {
  SKIP_ON_SLOW_OPENCL();
  const Settings settings{.gravity = false,
                          .box = sides_of({3, 3, 3}),
                          .eos = Eos::isothermal,
                          .sound_speed = 1,
                          .max_step = 0.25,
                          .turbulence = v1::sph::Turbulence{.speed = 2}};
  const Log log =
      run({device(), monitor, particles_at(tiled(even_cube(1000, {}), {1, 1, 1}, 3), 1, 1), settings}, {.until = 6});
  std::vector<double> squares;
  for (const Totals& now : std::span(log.totals).last(16)) squares.push_back(2 * now.kinetic);
  EXPECT_NEAR(sqrt(mean(squares)), 2, 0.7);
  EXPECT_LT(length(log.totals.back().momentum), 0.02);
  EXPECT_LT(log.drift(), 0.03);
}

TEST_P(SourceTerms, BadSettingsAreRefusedByName) {
  const auto start = [&](const Settings& settings) {
    return [=, this] { Simulation(device(), monitor, evrard_sphere(100), settings); };
  };
  EXPECT_THAT(start({.potentials = {{Kind::nfw, 1}}}), is_refused("potentials.scale is missing"));
  EXPECT_THAT(start({.potentials = {{Kind::point_mass, 1, 1}}}), is_refused("scale has no meaning"));
  EXPECT_THAT(start({.disc_alpha = 0.1}), is_refused("disc_alpha", "orbital frequency"));
  EXPECT_THAT(start({.cooling = Cooling{.beta = 3}}), is_refused("cooling.beta", "orbital frequency"));
  EXPECT_THAT(start({.cooling = Cooling{.internal_energy = {2, 1}, .rate = {1, 1}}}), is_refused("must rise"));
  EXPECT_THAT(start({.eos = Eos::isothermal, .cooling = Cooling{.beta = 3}}), is_refused("adiabatic"));
  EXPECT_THAT(start({.turbulence = v1::sph::Turbulence{.speed = 1}}), is_refused("periodic"));
  EXPECT_THAT(start({.eos = Eos::locally_isothermal}), is_refused("sound_speed"));
  EXPECT_THAT(start({.sinks = true}), is_refused("type 5"));
  EXPECT_THAT(start({.accretion_radius = 1}), is_refused("needs sinks"));
}

}  // namespace
}  // namespace fieldwalk::sph
