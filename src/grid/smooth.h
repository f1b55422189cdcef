// Gaussian smoothing, downsampling, morphology and diffusion of volumes.
#pragma once

#include <array>

#include "grid/volume.h"

namespace fieldwalk {

/// Convolves with a Gaussian whose width along each axis is given in voxels.
Volume smooth(const Volume& volume, Vec3d sigma);

/// `below` where a value is under the level or NaN, and `otherwise` elsewhere.
Volume threshold(const Volume& volume, double level, float below, float otherwise);

/// The morphological closing of a binary mask by a ball, which fills each hollow that the ball cannot enter. The grid
/// should leave that radius around the mask.
Volume close_mask(const Volume& mask, double radius);

/// Resamples after smoothing away the detail that `grid` cannot hold: one level of a pyramid.
Volume shrink(const Volume& volume, const Grid& grid);

/// One implicit step of diffusion with no flux through the border, by additive operator splitting (Weickert, ter Haar
/// Romeny and Viergever 1998).
class Diffusion {
 public:
  /// `time` is in squared units of length.
  Diffusion(Device& device, const Grid& grid, double time);

  Field operator()(const Field& field) const;

 private:
  std::array<float, 3> couplings_{};
  std::array<Buffer<float>, 3> pivots_;
};

}  // namespace fieldwalk
