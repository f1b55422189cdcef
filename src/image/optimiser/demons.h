// Thirion's demons (1998), with symmetric forces and diffusion-like regularisation, on three levels. It works on a
// stationary velocity field, as log-domain diffeomorphic demons does (Vercauteren and others 2008).
#pragma once

#include "image/optimiser/optimiser.h"

namespace fieldwalk::image {

/// The flow is composed with the start, and scaled down with a warning if the whole would fold. The history is the sum
/// of squared differences, as a fraction of that at the start of each level.
Solution demons(const StageContext& context, const Problem& problem);

}  // namespace fieldwalk::image
