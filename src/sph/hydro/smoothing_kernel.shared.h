// The smoothing kernels. With H its full support, a kernel is profile(r / H) / (profile_volume H^3).
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::sph {

/// The cubic spline, and Wendland's C2 and C4 functions (Dehnen and Aly 2012). Kernels take a shape as an int.
enum Shape { cubic, wendland2, wendland4 };

/// Makes a call in which `shape` is a constant, so that the choice is made outside its loops.
#define FW_WITH_SHAPE(chosen, call)   \
  if ((chosen) == cubic) {            \
    const int shape = cubic;          \
    call;                             \
  } else if ((chosen) == wendland2) { \
    const int shape = wendland2;      \
    call;                             \
  } else {                            \
    const int shape = wendland4;      \
    call;                             \
  }

FW_FN float profile_volume(int shape) {
  if (shape == cubic) return (float)(FW_PI / 8);
  return shape == wendland2 ? (float)(2 * FW_PI / 21) : (float)(32 * FW_PI / 495);
}

FW_FN float profile(int shape, float q) {
  const float outer = max(1 - q, 0.0f);
  const float inner = max(0.5f - q, 0.0f);
  const float cube = outer * outer * outer;
  if (shape == cubic) return 2 * cube - 8 * inner * inner * inner;
  // Past the support, q itself may be too large to square.
  const float within = 1 - outer;
  return shape == wendland2 ? cube * outer * (1 + 4 * within) : cube * cube * (1 + within * (6 + 35.0f / 3 * within));
}

/// The kernel derivative -dw/dq, where w is the profile. It is never negative.
FW_FN float minus_dw_dq(int shape, float q) {
  const float outer = max(1 - q, 0.0f);
  const float inner = max(0.5f - q, 0.0f);
  const float square = outer * outer;
  if (shape == cubic) return 6 * square - 24 * inner * inner;
  const float within = 1 - outer;
  return within * square * outer * (shape == wendland2 ? 20 : square * (56.0f / 3 + 280.0f / 3 * within));
}

/// That over q, which is finite at 0.
FW_FN float minus_dw_dq_over_q(int shape, float q) {
  const float outer = max(1 - q, 0.0f);
  const float cube = outer * outer * outer;
  if (shape == cubic) return q < 0.5f ? 12 - 18 * q : fast_divide(6 * outer * outer, max(q, 0.5f));
  return shape == wendland2 ? 20 * cube : cube * outer * outer * (112 - 280.0f / 3 * outer);
}

/// How many neighbours a particle itself counts for.
FW_FN float own_neighbours(int shape) { return (float)(4 * FW_PI / 3) / profile_volume(shape); }

}  // namespace fieldwalk::sph
