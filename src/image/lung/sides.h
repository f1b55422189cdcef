// Tells the right lung from the left, by the sagittal plane between them.
#pragma once

#include "grid/bit_mask.h"

namespace fieldwalk::image {

/// The labels of a lung mask.
inline constexpr int right_lung = 1;
inline constexpr int left_lung = 2;

struct Midline {
  double x;  ///< The right lung lies before it. It is infinite if there is one lung.
};

/// The plane near the middle of a mask that cuts least of it. A lone lung leans to the middle at its apex.
Midline midline_of(const BitMask& lungs);

}  // namespace fieldwalk::image
