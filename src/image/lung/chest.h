// The refinement of a whole chest. The lungs and the body around them are fitted apart, each by its own intensities,
// and joined in a thin layer outside the pleura, where the lungs slide.
#pragma once

#include "image/optimiser/gauss_newton.h"
#include "image/stage/stage.h"

namespace fieldwalk::image {

/// It uses the estimate's metric, and needs the fixed scan's mask.
std::unique_ptr<Stage> chest_stage(Regularised regularised);

}  // namespace fieldwalk::image
