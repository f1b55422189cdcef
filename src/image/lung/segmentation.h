// Lung segmentation by thresholding, connected components, region growing and hole filling, and a closing of each lung.
// The voxels are thresholded and smoothed on the device, and the regions are found on the host, at 2 mm.
#pragma once

#include "grid/volume.h"

namespace fieldwalk::image {

/// The lungs in a CT scan, on its grid: 1 for the right and 2 for the left, with their vessels and tumours. The values
/// are Hounsfield units, perhaps plus 1024. Throws an InputError if it finds no lung.
Volume segment_lungs(const Volume& scan);

}  // namespace fieldwalk::image
