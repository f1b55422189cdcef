#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "base/statistics.shared.h"

namespace fieldwalk {

/// NaN if there are no values.
inline double percentile(std::vector<double> values, double percent) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  const PercentilePlace place = percentile_place(std::ssize(values), percent);
  std::ranges::nth_element(values, values.begin() + place.below);
  const double above = *std::min_element(values.begin() + place.above, values.end());
  return percentile_between(place, values[place.below], above);
}

template <class Range>
double mean(const Range& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace fieldwalk
