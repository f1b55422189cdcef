// The two passes of local normalisation, each of which follows a Gaussian blur.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::image {

/// `means` is left with the deviations from them.
FW_KERNEL(square_deviations, Index item, FW_IN(float) values, FW_OUT(float) means, FW_OUT(float) squares) {
  const float deviation = values[item] - means[item];
  means[item] = deviation;
  squares[item] = deviation * deviation;
}

FW_KERNEL(divide_by_local_sd, Index item, float noise_squared, FW_IN(float) variances, FW_OUT(float) deviations) {
  deviations[item] /= sqrt(variances[item] + noise_squared);
}

}  // namespace fieldwalk::image
