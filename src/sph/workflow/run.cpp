#include "sph/workflow/run.h"

#include "settings/schema.h"

namespace fieldwalk::sph {
namespace {

/// Without the device's number, or a CPU's count of threads, which change no result.
std::string kind_of(const DeviceInfo& info, const Communicator& comm) {
  return info.id.substr(0, info.id.find(':')) + ' ' + info.name.substr(0, info.name.rfind(" (")) +
         (comm.is_serial() ? "" : fmt::format(" with {} ranks", comm.size()));
}

}  // namespace

void drop_replaced_end(RunSettings& settings, const Value& given) {
  if (find_item(given, "until") == nullptr && find_item(given, "steps") == nullptr) return;
  settings.schedule.until.reset();
  settings.schedule.steps.reset();
}

void check_unchanged(const RunSettings& saved, const RunSettings& now) {
  RunSettings allowed = saved;
  allowed.schedule = now.schedule;
  allowed.gas.max_step = now.gas.max_step;
  allowed.gas.courant = now.gas.courant;
  allowed.gas.step_accuracy = now.gas.step_accuracy;
  allowed.gas.theta = now.gas.theta;
  const Value before = values_of(allowed);
  const Value after = values_of(now);
  const auto [was, is] = std::ranges::mismatch(before.items, after.items, is_same);
  if (was == before.items.end()) return;
  throw InputError(
      "{} is {}, but the run to resume had {}; only its end, its outputs' times and its accuracy can change. For other "
      "physics, start a new run from its last snapshot",
      Key{is->key}, flag_text(*is), flag_text(*was));
}

void check_end(const Schedule& schedule, const RunState& state) {
  const Clock& clock = std::get<Checkpoint>(state.restart).clock;
  const double time = max(state.history.time, clock.time_at(clock.phase));
  const bool is_past = schedule.steps ? *schedule.steps < clock.steps + (clock.phase < 1 ? 1 : 0)
                                      : !has_reached(schedule.until.value_or(0), time);
  if (is_past)
    throw InputError("the run to resume is at time {} and step {} already; give a later end", time, clock.steps);
}

Run::Run(Device& device, Monitor& monitor, const Particles& particles, const Settings& settings,
         std::optional<RunState> earlier, Communicator& comm)
    : monitor_(monitor),
      device_(kind_of(device.info(), comm)),
      simulation_(device, monitor, particles, settings,
                  {earlier ? &std::get<Checkpoint>(earlier->restart) : nullptr, &comm}),
      history_{.time = simulation_.time()},
      camera_(simulation_, particles, earlier ? earlier->history.snapshots : 0) {
  if (!earlier) return;
  history_ = std::move(earlier->history);
  integrate_expansion(history_.log, simulation_.settings());
  if (earlier->device != device_ || !comm.is_serial())
    monitor.warn(fmt::format("the run was on {}, so on {} it agrees with an unbroken one only to rounding",
                             earlier->device, device_));
}

void Run::refuse_if_failed() const {
  if (has_failed_) throw RunError("the simulation failed in an earlier step, and cannot go on");
}

void Run::advance(const Schedule& schedule, RunOutlet* outlet) {
  refuse_if_failed();
  for (const double redshift : schedule.snapshot_redshifts) {
    const double a = 1 / (1 + redshift);
    if (!has_reached(a, history_.log.empty() ? time() : history_.log.front().time) ||
        !has_reached(schedule.until.value_or(a), a))
      monitor_.warn(fmt::format("redshift {:g} lies outside this run, and gets no snapshot", redshift));
  }
  // Cancelling comes between steps, and any other fault within one.
  Monitor between_steps;
  between_steps.on_progress = [&](std::string_view task, double fraction) {
    has_failed_ = false;
    monitor_.progress(task, fraction);
    has_failed_ = true;
  };
  const Outlet save = [&](std::optional<Snapshot> snapshot, RestartPoint restart) {
    outlet->save(std::move(snapshot), {device_, history_, std::move(restart)});
  };
  const double span = schedule.until.value_or(time()) - (history_.log.empty() ? time() : history_.log.front().time);
  evolve(simulation_, between_steps, schedule, history_, outlet != nullptr ? save : Outlet(),
         [&] { camera_.watch(simulation_, monitor_, schedule.until ? span : 0); });
  has_failed_ = false;
  warn_of_drifts();
}

void Run::edit(const std::function<void(Simulation&)>& change) {
  refuse_if_failed();
  change(simulation_);
  is_edited_ = true;
}

void Run::warn_of_drifts() {
  constexpr double tolerance = 0.01, max_layzer_irvine_error = 0.02;
  const Totals& first = history_.log.front();
  double energy_change = 0, momentum_change = 0, mean_size = 0, most_motion = 0;
  for (const Totals& now : history_.log) {
    energy_change = max(energy_change, fabs(now.conserved_energy() - first.conserved_energy()));
    momentum_change = max(momentum_change, length(now.momentum - first.momentum));
    mean_size += (now.kinetic + now.thermal + fabs(now.potential) + fabs(now.radiated)) /
                 static_cast<double>(history_.log.size());
    most_motion = max(most_motion, now.kinetic + now.thermal);
  }
  const std::string advice =
      fmt::format("lower {} or {}, or give {} global", Key{"step_accuracy"}, Key{"courant"}, Key{"timesteps"});
  // The total may be near 0 although its parts are large. What accretion takes is known only to a share of those.
  const double energy = max(fabs(first.conserved_energy()), (settings().sinks ? 1 : 0.1) * mean_size);
  // Falling through a periodic box gains energy for ever.
  const bool falls = settings().box && std::ranges::any_of(settings().potentials, [](const Potential& own) {
                       return own.acceleration.has_value();
                     });
  if (!settings().cosmology && !falls && energy_change > tolerance * energy &&
      !std::exchange(has_warned_of_energy_, true))
    monitor_.warn(fmt::format("the energy has drifted by {:.3g} %; {}", 100 * energy_change / energy, advice));
  const Totals& last = history_.log.back();
  if (fabs(last.layzer_irvine) > max_layzer_irvine_error && !std::exchange(has_warned_of_energy_, true)) {
    monitor_.warn(fmt::format(
        "the Layzer-Irvine equation is off by {:.3g} % of the potential energy; {}lower {} or {}",
        100 * last.layzer_irvine,
        last.thermal > 0 ? "resolve the gas's shocks better, where viscosity works against the expansion, or else "
                         : "",
        Key{"step_accuracy"}, Key{"max_step"}));
  }
  const double momentum = sqrt(2 * last.mass * most_motion);
  if (!is_edited_ && settings().potentials.empty() && momentum > 0 && momentum_change > tolerance * momentum &&
      !std::exchange(has_warned_of_momentum_, true)) {
    monitor_.warn(fmt::format("the momentum has drifted by {:.3g} % of the mass times its typical speed; {}",
                              100 * momentum_change / momentum, advice));
  }
}

void Run::synchronise() {
  if (!simulation_.is_synchronised()) simulation_.step_all_to(simulation_.next_time());
  history_.time = simulation_.time();
  if (history_.log.empty() || history_.log.back().time < history_.time)
    log_totals(history_, simulation_, history_.time);
}

Snapshot Run::snapshot(bool with_gravity) const {
  Snapshot now = simulation_.snapshot(with_gravity);
  now.particles.time = history_.time;
  return now;
}

RunResult Run::result() const {
  return {settings(),
          history_,
          simulation_.layout().size() + std::ssize(simulation_.sinks()),
          steps(),
          simulation_.clock().updates,
          {simulation_.size(), simulation_.peak_size()},
          simulation_.comm().all_reduce_max(simulation_.peak_size()),
          std::ssize(simulation_.sinks()),
          camera_.movie(simulation_)};
}

}  // namespace fieldwalk::sph
