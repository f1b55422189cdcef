#pragma once

#include "ranks/ranks.h"
#include "spatial/box.h"

namespace fieldwalk {

struct Cut {
  std::vector<int> ranks;  ///< Of each of this rank's points.
  Box frame;               ///< Of the curve.
  Box box;                 ///< Around the points of all.
};

/// Cuts the Morton curve through all the ranks' points into stretches of equal weight.
Cut cut_curve(Ranks& ranks, std::span<const Vec3d> points, std::span<const float> weights);

}  // namespace fieldwalk
