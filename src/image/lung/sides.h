// Tells the right lung from the left, by the sagittal plane between them.
#pragma once

#include "grid/volume.h"

namespace fieldwalk::image {

/// The labels of a lung mask.
inline constexpr int right_lung = 1;
inline constexpr int left_lung = 2;

struct Midline {
  double x;  ///< It is infinite if there is one lung.

  int side_of(Vec3d position) const { return position.x < x ? right_lung : left_lung; }
};

/// The plane near the middle of a binary mask that cuts least of it. A lone lung leans to the middle at its apex.
Midline midline_of(const HostVolume& lungs);

}  // namespace fieldwalk::image
