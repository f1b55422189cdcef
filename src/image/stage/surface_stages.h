// The stages that align two masks by their surfaces and by keypoints within them, in the order in which they are used.
// They find the large motions that intensities alone would miss.
#pragma once

#include "image/stage/stage.h"

namespace fieldwalk::image {

/// The widths of the Gaussians that smooth non-rigid ICP, in mm.
inline constexpr std::array<double, 4> surface_scales{40, 25, 15, 10};

/// Extracts each mask's surface, and warns of its cut faces, in a message that calls the mask's content `organ`. It
/// refuses a scan without a mask. The other stages here need it before them.
std::unique_ptr<Stage> surface_extraction_stage(std::string organ);

/// Sets an affine transform by ICP, from the estimate's affine map if it has one.
std::unique_ptr<Stage> affine_icp_stage();

/// Finds the surface's correspondences by non-rigid ICP, from the estimate's transform.
std::unique_ptr<Stage> surface_matching_stage();

/// Adds the correspondences of keypoints, and lets those of the surface slide with them. It does nothing for a scan
/// with too few.
std::unique_ptr<Stage> keypoint_stage();

/// Sets the transform to a thin-plate spline through the correspondences. One that is only a guess for a later stage is
/// tabulated coarsely, and smoothed without a warning.
std::unique_ptr<Stage> spline_stage(bool is_guess = false);

}  // namespace fieldwalk::image
