// The benchmarks `gravity` and `sph`, on Evrard's sphere.
#include "bench/workloads.h"

#include "bench/sph/step_check.h"
#include "sph/gravity/direct_sum.h"
#include "sph/integrate/evolve.h"
#include "sph/setup/problems.h"

namespace fieldwalk::bench {
namespace {

void time_steps(const Bench& bench, sph::Simulation& simulation, Index count, const char* name) {
  constexpr int steps = 12;
  // A run finds its first forces without lists of neighbours, so this step loads their kernels.
  take_global_step(simulation);
  const double start = simulation.time();
  const double energy = simulation.totals().energy();
  const Stopwatch watch;
  for (int step = 0; step < steps; ++step) take_global_step(simulation);
  const double seconds = watch.seconds() / steps;
  bench.report({name,
                fmt::format("Evrard's sphere of {}, {:g} neighbours, the mean of {} steps from t = {:g}", count,
                            simulation.settings().neighbours.value_or(0), steps, start),
                static_cast<double>(count), "updates", seconds, check_step(simulation, energy, 1000)});
}

}  // namespace

void gravity(Bench& bench) {
  sph::Snapshot sphere{sph::evrard_sphere(bench.shrunk(4'200'000))};
  const sph::Particles& particles = sphere.particles;
  const sph::ParticleSummary summary = summarise(particles);
  const sph::Model model{sph::completed({}, summary)};
  const sph::Softenings softenings = softenings_of(bench.device, summary.layout, model);
  const Buffer<Vec3d> positions = upload(bench.device, particles.positions);
  const Buffer<float> masses = upload(bench.device, sph::in_single(particles.masses, 1));
  Buffer<Vec4> field;
  const double seconds = median_seconds(bench.device, [&] {
    field = {};
    update_gravity(field, sph::sort_bodies(positions, masses), softenings, model);
  });
  for (const Vec4& value : field.download()) {
    sphere.accelerations.push_back(to_vec3d(xyz(value)));
    sphere.potentials.push_back(value.w);
  }
  bench.report({"gravity",
                fmt::format("Evrard's sphere of {}, with the tree and the first guess", particles.size()),
                static_cast<double>(particles.size()),
                "particles",
                seconds,
                {"99th percentile of the error against direct sums",
                 percentile(gravity_errors(sphere, model.settings, 1000).accelerations, 99), 1e-3}});
}

void gas(Bench& bench) {
  // The peers' softening is fixed too, so a warning of that is not wanted.
  Monitor silent;
  {
    const Index count = bench.shrunk(1'000'000);
    sph::Simulation gas(bench.device, silent, sph::evrard_sphere(count), {});
    time_steps(bench, gas, count, "sph-default");
  }
  // The peers have 100 neighbours.
  const auto sphere = [&](Index count) {
    bench.device.pool().reset_peak();
    return sph::Simulation(bench.device, silent, sph::evrard_sphere(count), {.neighbours = 100, .max_step = 0.01});
  };
  {
    const Index count = bench.shrunk(1'000'000);
    sph::Simulation small = sphere(count);
    time_steps(bench, small, count, "sph");
    sph::History history;
    evolve(small, bench.monitor, {.until = 0.8}, history);
    time_steps(bench, small, count, "sph-collapsed");
  }
  for (const bool adapts : {false, true}) {
    const Index count = bench.shrunk(1'000'000);
    bench.device.pool().reset_peak();
    sph::Simulation gas(bench.device, bench.monitor, sph::evrard_sphere(count),
                        {.scheme = sph::Scheme::high_order, .adaptive_softening = adapts});
    time_steps(bench, gas, count, adapts ? "sph-adaptive" : "high-order");
  }
  const Index count = bench.shrunk(8'000'000);
  sph::Simulation large = sphere(count);
  time_steps(bench, large, count, "sph-large");
}

}  // namespace fieldwalk::bench
