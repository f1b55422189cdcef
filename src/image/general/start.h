// The start of a registration by intensities alone: a rigid transform, wherever the scans lie, and the metric.
#pragma once

#include "image/stage/stage.h"

namespace fieldwalk::image {

/// The side of a cube, or a square, as large as what is matched of a scan, in mm.
double extent_of(const PreparedScan& scan);

/// Refines each candidate rigidly on one level, and returns the one whose local correlations are then the strongest.
Affine best_rigid(const StageContext& context, Pyramid& fixed, const PreparedScan& moving, const Metric& metric,
                  Resolution resolution, const std::vector<Affine>& candidates);

/// Sets the estimate to the best of the headers' alignment and of a global search.
std::unique_ptr<Stage> pose_search_stage();

/// Sets the estimate's metric: the settings' own, or else LNCC, unless the scans as they are aligned so far differ in
/// contrast.
std::unique_ptr<Stage> metric_choice_stage(std::string for_other_contrast);

}  // namespace fieldwalk::image
