#pragma once

#include "report/page.h"
#include "sph/simulation.h"

namespace fieldwalk::cli {

/// The mass of the core and its surroundings, seen along z.
void add_density_map(report::Page& page, const sph::Snapshot& snapshot);

void add_energy_curves(report::Page& page, const std::vector<sph::Energies>& log);

}  // namespace fieldwalk::cli
