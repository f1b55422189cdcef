// A sink as the kernels see it.
#pragma once

#include "sph/gravity/multipole.shared.h"

namespace fieldwalk::sph {

struct SinkBody {
  Vec3d position;
  Vec4 motion;  ///< The velocity, and G times the mass in w.
};

/// The acceleration and minus the potential by a unit GM at `offset`. It is softened only within the accretion radius.
FW_FN Vec4 sink_field(Vec3 offset, float radius) {
  return point_field(offset, 1, softened(dot(offset, offset), 1 / radius));
}

}  // namespace fieldwalk::sph
