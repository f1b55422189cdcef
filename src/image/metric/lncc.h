// Local normalised cross-correlation (LNCC), and the measures that its windows give of any two aligned scans.
#pragma once

#include "image/metric/metric.h"

namespace fieldwalk::image {

/// The windows' correlations r. Each counts as far as the fixed scan has contrast there, and the moving one covers it.
struct LocalCorrelations {
  double signed_square;  ///< The mean of r |r|.
  double magnitude;      ///< The mean of |r|, which an inverted contrast does not lower.
  double mean_square;    ///< Of r.
  double covered;        ///< The fraction of the fixed scan's contrast that the moving scan covers.
};

/// The level and `warped` hold the features of `lncc_metric()`.
LocalCorrelations local_correlations(const Level& fixed, const Volume& warped);

}  // namespace fieldwalk::image
