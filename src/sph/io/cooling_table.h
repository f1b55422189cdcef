// Reads a table of cooling rates.
#pragma once

#include "base/monitor.h"
#include "sph/io/gadget_header.h"
#include "sph/particles/settings.h"

namespace fieldwalk::io {

/// If the settings name a table whose rows they do not hold yet, this reads it into them, in the particles' units. So a
/// run that resumes, or starts from a snapshot, needs the file no more. `units` are those of `units_in_use`.
void read_cooling_table(sph::Settings& settings, std::optional<PhysicalUnits> units, Monitor& monitor);

}  // namespace fieldwalk::io
