// The cubic spline. With H its full support, the smoothing kernel is spline(r / H) / (FW_SPLINE_VOLUME H^3).
#pragma once

#include "compute/dialect.h"

#define FW_SPLINE_VOLUME (FW_PI / 8)

namespace fieldwalk::sph {

FW_FN float spline(float q) {
  const float outer = max(1 - q, 0.0f);
  const float inner = max(0.5f - q, 0.0f);
  return 2 * outer * outer * outer - 8 * inner * inner * inner;
}

/// How fast the spline falls: the negative of its derivative.
FW_FN float spline_fall(float q) {
  const float outer = max(1 - q, 0.0f);
  const float inner = max(0.5f - q, 0.0f);
  return 6 * outer * outer - 24 * inner * inner;
}

}  // namespace fieldwalk::sph
