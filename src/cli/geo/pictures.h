#pragma once

#include "geo/blocks.h"
#include "geo/reserves.h"
#include "geo/samples.h"
#include "report/page.h"

namespace fieldwalk::cli {

/// The samples in plan, and their distribution before and after declustering.
void add_samples(report::Page& page, const geo::Samples& samples, const std::vector<double>& weights,
                 const std::string& name);

/// A plan and, in 3-D, a section, each through the most blocks.
void add_sections(report::Page& page, const geo::BlockModel& model, const std::string& name,
                  const std::function<double(Index block)>& value);

/// Curves and a table. With `has_band`, they show P10 to P90 around P50.
void add_grade_tonnage(report::Page& page, const geo::GradeTonnage& curve, bool has_band);

}  // namespace fieldwalk::cli
