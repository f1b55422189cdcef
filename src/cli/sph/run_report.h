#pragma once

#include "io/file.h"
#include "report/page.h"
#include "sph/evolve.h"

namespace fieldwalk::cli {

/// Maps and profiles of a few of the folder's snapshots, and the log. It reads them back, so a resumed run shows its
/// past.
report::Page report_on_run(Device& device, const io::Path& folder, const sph::Record& record,
                           const sph::Settings& settings);

}  // namespace fieldwalk::cli
