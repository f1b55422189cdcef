#pragma once

#include "io/geo/job_file.h"

namespace fieldwalk::io {

/// Joins the collar, survey and assay tables, in the order of the collars, and fills in `dip_down` if it can be told.
/// Whatever is untidy but clear gets a warning, and the rest is refused.
std::vector<geo::Drillhole> read_drillholes(DrillholeTables& settings, Monitor& monitor);

}  // namespace fieldwalk::io
