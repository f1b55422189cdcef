// A job's settings for summary.json, under the names that the job file gives them.
#pragma once

#include "cli/job.h"
#include "io/geo/job_file.h"

namespace fieldwalk::cli {

/// The tables and the domain.
Json describe_inputs(const io::GeoJob& job);

/// Those, and the grid, the search and the reserves.
Json describe_model(const io::GeoJob& job, const geo::BlockGrid& grid, const geo::Reserves& reserves);

Json describe_declustering(const io::GeoJob& job);
Json describe(const geo::Variogram& variogram);

}  // namespace fieldwalk::cli
