#include "bench/workloads.h"

#include "base/statistics.h"
#include "sph/direct_sum.h"
#include "sph/evolve.h"
#include "sph/evrard.h"
#include "sph/gravity.h"

namespace fieldwalk::bench {
namespace {

double gravity_error(const sph::Particles& particles, double softening,
                     const std::function<Vec3d(Index)>& acceleration) {
  return percentile(probe_errors(particles.size(), 1000,
                                 [&](Index i) {
                                   const Vec3d exact = direct_gravity(particles, i, softening).acceleration;
                                   return length(acceleration(i) - exact) / length(exact);
                                 }),
                    99);
}

void time_steps(const Bench& bench, sph::Simulation& simulation, const char* name) {
  constexpr int steps = 12;
  const double start = simulation.time();
  const double energy = simulation.energies().total();
  std::vector<double> times;
  for (int step = 0; step < steps; ++step) {
    const Stopwatch watch;
    simulation.step_to(simulation.time() + min(simulation.longest_step(), 0.01));
    bench.device.synchronise();
    times.push_back(watch.seconds());
  }
  const sph::Snapshot snapshot = simulation.snapshot();
  const sph::Particles& particles = snapshot.particles;
  const double density = worst_error(particles.size(), 100, [&](Index i) {
    return fabs(snapshot.densities[i] / direct_density(particles, i, snapshot.smoothing_lengths[i]) - 1);
  });
  const double gravity = gravity_error(particles, simulation.settings().softening.value_or(0),
                                       [&](Index i) { return snapshot.accelerations[i]; });
  const double drift = fabs(simulation.energies().total() / energy - 1);
  bench.report({name,
                fmt::format("Evrard's sphere of {}, 100 neighbours, the mean of {} steps from t = {:g}",
                            particles.size(), steps, start),
                static_cast<double>(particles.size()),
                "updates",
                mean(times),
                {"worst of the errors in density, in gravity (99th percentile) and in energy",
                 max(density, max(gravity, drift)), 1e-3}});
}

}  // namespace

void gravity(Bench& bench) {
  const sph::Particles sphere = sph::evrard_sphere(bench.shrunk(4'200'000));
  const double softening = completed(sph::Settings{}, sphere).softening.value_or(0);
  const Buffer<Vec3d> positions = upload(bench.device, sphere.positions);
  const Buffer<float> masses =
      upload(bench.device, std::vector<float>(sphere.size(), static_cast<float>(sphere.masses[0])));
  Buffer<Vec4> field;
  const double seconds = median_seconds(
      bench.device, [&] { field = gravity_of(sph::sort_bodies(positions, masses), 1, softening, {}, {}); });
  const HostArray<Vec4> values = field.download();
  bench.report({"gravity",
                fmt::format("Evrard's sphere of {}, with the tree and the rough first walk", sphere.size()),
                static_cast<double>(sphere.size()),
                "particles",
                seconds,
                {"99th percentile of the error against direct sums",
                 gravity_error(sphere, softening, [&](Index i) { return to_vec3d(xyz(values[i])); }), 1e-3}});
}

void gas(Bench& bench) {
  const auto sphere = [&](Index count) {
    return sph::Simulation(bench.device, bench.monitor, sph::evrard_sphere(bench.shrunk(count)), {.neighbours = 100});
  };
  {
    sph::Simulation small = sphere(1'000'000);
    time_steps(bench, small, "sph");
    evolve(small, bench.monitor, {.until = 0.8, .max_step = 0.01},
           {[](const sph::Snapshot&) {}, [](const sph::Energies&) {}});
    time_steps(bench, small, "sph-collapsed");
  }
  sph::Simulation large = sphere(8'000'000);
  time_steps(bench, large, "sph-large");
}

}  // namespace fieldwalk::bench
