#include "sph/evolve.h"

#include <limits>

namespace fieldwalk::sph {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// Times that differ only by rounding, as 3 x 0.1 and 0.3 do, are one event.
bool has_reached(double time, double event) { return time >= event - 1e-13 * fabs(time); }

double next_multiple(double time, std::optional<double> interval) {
  if (!interval) return never;
  double count = floor(time / *interval);
  while (has_reached(time, count * *interval)) ++count;
  return count * *interval;
}

/// Equal steps lead to the next event, so that none of them is a sliver.
double end_of_step(double time, double longest, double event) {
  if (event == never) return time + longest;
  const double steps = std::ceil((event - time) / longest);
  return steps > 1 ? time + (event - time) / steps : event;
}

}  // namespace

Schedule completed(Schedule schedule, double start) {
  if (schedule.until.has_value() == schedule.steps.has_value())
    throw InputError("give either --until TIME or --steps N");
  if (schedule.steps && *schedule.steps < 1) throw InputError("--steps must be at least 1");
  if (schedule.until) {
    if (!(*schedule.until > start && isfinite(*schedule.until))) {
      throw InputError("--until {} is not after the file's Time, {}; it is an absolute time", *schedule.until, start);
    }
    schedule.max_step = schedule.max_step.value_or((*schedule.until - start) / 100);
  }
  const double least = 1e-12 * max(fabs(start), fabs(schedule.until.value_or(0)));
  for (const auto& [name, interval] :
       {std::pair{"--max-step", schedule.max_step}, {"--snapshot-every", schedule.snapshot_every}}) {
    if (interval && !(*interval > least && isfinite(*interval)))
      throw InputError("{} {} cannot advance the time", name, *interval);
  }
  return schedule;
}

void evolve(Simulation& simulation, Monitor& monitor, const Schedule& schedule, const Sinks& sinks) {
  const double start = simulation.time();
  const double until = schedule.until.value_or(never);
  double longest = simulation.longest_step();
  sinks.energies(simulation.energies());
  sinks.snapshot(simulation.snapshot());
  for (double done = 0; done < 1;) {
    const double next_energies = next_multiple(simulation.time(), schedule.max_step);
    const double next_snapshot = next_multiple(simulation.time(), schedule.snapshot_every);
    double time = end_of_step(simulation.time(), longest, min(next_energies, next_snapshot));
    if (time == never) throw InputError("no force limits the step of these particles; give --max-step");
    if (has_reached(time, next_snapshot)) time = next_snapshot;
    if (has_reached(time, until)) time = until;
    simulation.step_to(time);
    // This also finds values that are not finite, before they reach a snapshot.
    longest = simulation.longest_step();

    done = schedule.steps ? static_cast<double>(simulation.steps()) / static_cast<double>(*schedule.steps)
                          : (time - start) / (until - start);
    if (done >= 1 || !schedule.max_step || has_reached(time, next_energies)) sinks.energies(simulation.energies());
    if (done >= 1 || time == next_snapshot) sinks.snapshot(simulation.snapshot());
    monitor.progress("evolving", done);
  }
}

}  // namespace fieldwalk::sph
