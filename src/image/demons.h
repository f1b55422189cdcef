#pragma once

#include "base/monitor.h"
#include "grid/volume.h"

namespace fieldwalk::image {

struct DemonsSettings {
  int levels = 3;
  int most_iterations = 100;  ///< On each level.
  double alpha = 0.5;         ///< The time of diffusion in each iteration, in squared voxels.
};

/// Log-domain diffeomorphic demons (Vercauteren and others 2008) on three volumes that share a grid. Returns the
/// stationary velocity whose exponential warps `moving` onto `fixed` within `mask`.
Field demons_velocity(Monitor& monitor, const Volume& fixed, const Volume& moving, const Volume& mask,
                      const DemonsSettings& settings);

}  // namespace fieldwalk::image
