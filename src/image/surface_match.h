#pragma once

#include <vector>

#include "image/surface.h"

namespace fieldwalk::image {

/// Where the fixed surface's samples lie on the moving one. From `start`, they follow the displacements to closest
/// points in both directions, smoothed at each of the `scales` in turn.
Buffer<Vec3d> match_surfaces(const Surface& fixed, const Surface& moving, const Affine& start,
                             const std::vector<double>& scales);

}  // namespace fieldwalk::image
