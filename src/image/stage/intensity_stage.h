// The stage that improves the estimate by intensities. Its metric and its optimiser are chosen freely:
//
//   intensity_stage(gauss_newton({{5, 12}, {2.5, 7}}), &metric_named("mind"))
#pragma once

#include "image/optimiser/optimiser.h"
#include "image/stage/stage.h"

namespace fieldwalk::image {

/// Without a metric it takes the estimate's.
std::unique_ptr<Stage> intensity_stage(Optimiser optimiser, const Metric* metric = nullptr);

/// The moving channel on the fixed level, where the transform puts it.
Volume warped_by(const Transform& transform, const LevelPair& level);

}  // namespace fieldwalk::image
