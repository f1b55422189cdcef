#pragma once

#include <functional>

#include "sph/simulation.h"

namespace fieldwalk::sph {

/// A run ends at the time `until` or after `steps`.
struct Schedule {
  std::optional<double> until;
  std::optional<Index> steps;
  std::optional<double> snapshot_every;
  std::optional<double> max_step;  ///< By default, a hundredth of the time to `until`.
};

/// Checks a schedule for a run from `start`, and fills in its defaults.
Schedule completed(Schedule schedule, double start);

/// Both are called at the start and at the end, and between them at each multiple of their interval. Without a longest
/// step, energies come after every step. At any one time, the energies come first.
struct Sinks {
  std::function<void(Snapshot)> snapshot;
  std::function<void(const Energies&)> energies;
};

void evolve(Simulation& simulation, Monitor& monitor, const Schedule& schedule, const Sinks& sinks);

}  // namespace fieldwalk::sph
