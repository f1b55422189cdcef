#include "sph/simulation.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "compute/stage.h"
#include "sph/gravity.h"
#include "sph/leapfrog.kernel.h"

namespace fieldwalk::sph {
namespace {

template <class From, class Convert>
auto converted(const HostArray<From>& values, const Convert& convert) {
  HostArray<std::invoke_result_t<Convert, From>> result(values.size());
  std::ranges::transform(values, result.begin(), convert);
  return result;
}

template <class From>
auto scaled(const HostArray<From>& values, double factor) {
  return converted(values, [&](From value) { return value * factor; });
}

}  // namespace

Simulation::Simulation(Device& device, Monitor& monitor, const Particles& particles, const Settings& settings)
    : device_(device),
      monitor_(monitor),
      settings_(completed(settings, particles)),
      units_(units_for(particles, settings_)),
      constants_{.counts = particles.counts, .masses = particles.masses, .ids = particles.ids},
      time_(particles.time),
      positions_(upload(device, scaled(particles.positions, 1 / units_.length))),
      velocities_(upload(device, scaled(particles.velocities, 1 / units_.speed))),
      masses_(upload(device,
                     converted(particles.masses, [&](double mass) { return static_cast<float>(mass / units_.mass); }))),
      internal_energies_(upload(device, scaled(particles.internal_energies, 1 / units_.specific_energy()))),
      gravity_(Buffer<Vec4>::zeros(device, particles.size())),
      gas_{.rates = Buffer<Vec4>::zeros(device, particles.gas())} {
  update_forces(0);
}

void Simulation::update_forces(double lead) {
  const Index gas = constants_.gas();
  const auto stage = [&](const char* name, const auto& work) { return timed_stage(device_, monitor_, name, work); };
  Buffer<Vec4> motions(device_, gas);
  launch(device_, predict_motions, gas, lead, gravity_, gas_.rates, velocities_, internal_energies_, motions);

  Bodies bodies;
  if (settings_.gravity) {
    bodies = stage("tree", [&] { return sort_bodies(positions_, masses_); });
    const double constant = settings_.gravitational_constant * units_.mass / units_.length / units_.specific_energy();
    const double softening = settings_.softening.value_or(0) / units_.length;
    if (steps_ == 0) gravity_ = {};
    gravity_ = stage("gravity", [&] { return gravity_of(bodies, constant, softening, settings_.theta, gravity_); });
  }
  if (gas == 0) return;
  if (bodies.tree.points.size() != gas) {
    bodies =
        stage("tree", [&] { return sort_bodies(Buffer<Vec3d>::borrow(device_, positions_.memory(), gas), masses_); });
  }
  density_ = stage("density", [&] { return density_of(bodies, settings_.neighbours, std::move(density_.supports)); });
  gas_ = stage("pressure", [&] { return gas_rates_of(bodies, density_, motions, settings_); });

  if (has_warned_of_caps_ || reduce(density_.omegas, Reduction::min) > 0) return;
  has_warned_of_caps_ = true;
  const HostArray<float> omegas = density_.omegas.download();
  monitor_.warn(
      fmt::format("at time {:g} the smoothing length was capped for {} gas particles, first of all particle {}: "
                  "there is too little gas for {:g} neighbours, or too much on one point",
                  time_, std::ranges::count(omegas, 0.0f),
                  constants_.ids[std::ranges::min_element(omegas) - omegas.begin()], settings_.neighbours));
}

double Simulation::longest_step() const {
  const double softening = settings_.gravity ? settings_.softening.value_or(0) / units_.length : INFINITY;
  const StepArgs args{static_cast<float>(settings_.courant), static_cast<float>(softening), constants_.gas()};
  Buffer<float> limits(device_, positions_.size());
  launch(device_, limit_steps, limits.size(), args, gravity_, gas_.rates, density_.supports, gas_.signal_speeds,
         internal_energies_, limits);
  const double step = reduce(limits, Reduction::min) * units_.time();
  if (step > 1e-14 * max(fabs(time_), units_.time())) return step;
  const HostArray<float> each = limits.download();
  throw RunError("after step {}, at time {:g}, particle {} {}", steps_, time_,
                 constants_.ids[std::ranges::min_element(each) - each.begin()],
                 step < 0 ? "has an acceleration or a rate of heating that is not finite"
                          : "needs a step too short to advance the time");
}

void Simulation::kick_by(double span) {
  launch(device_, kick, positions_.size(), constants_.gas(), span, gravity_, gas_.rates, velocities_,
         internal_energies_);
}

void Simulation::step_to(double time) {
  const double span = (time - time_) / units_.time();
  kick_by(span / 2);
  launch(device_, drift, positions_.size(), constants_.gas(), span, velocities_, gas_.divergences, positions_,
         density_.supports);
  time_ = time;
  ++steps_;
  update_forces(span / 2);
  kick_by(span / 2);
}

Energies Simulation::energies() const {
  const Index count = positions_.size();
  Buffer<double> rows(device_, 3 * count);
  launch(device_, list_energies, count, count, constants_.gas(), masses_, velocities_, internal_energies_, gravity_,
         rows);
  const std::vector<double> sums = reduce_rows(rows, Reduction::sum, 3);
  const double unit = units_.mass * units_.specific_energy();
  return {time_, sums[0] * unit, sums[1] * unit, sums[2] * unit};
}

Snapshot Simulation::snapshot() const {
  Snapshot snapshot{constants_};
  snapshot.particles.time = time_;
  snapshot.particles.positions = scaled(positions_.download(), units_.length);
  snapshot.particles.velocities = scaled(velocities_.download(), units_.speed);
  snapshot.particles.internal_energies = scaled(internal_energies_.download(), units_.specific_energy());
  snapshot.densities = scaled(density_.densities.download(), units_.mass / std::pow(units_.length, 3));
  snapshot.smoothing_lengths = scaled(density_.supports.download(), units_.length);
  const HostArray<Vec4> gravity = gravity_.download();
  snapshot.accelerations =
      converted(gravity, [&](Vec4 field) { return to_vec3d(xyz(field)) * (units_.speed / units_.time()); });
  snapshot.potentials = converted(gravity, [&](Vec4 field) { return field.w * units_.specific_energy(); });
  return snapshot;
}

}  // namespace fieldwalk::sph
