// Lung segmentation by thresholding, connected components, region growing and hole filling, and a closing of each lung.
// It works at 2 mm. The device thresholds and smooths the voxels, and the host finds the regions in masks of bits.
#pragma once

#include "grid/volume.h"

namespace fieldwalk::image {

/// The lungs in a CT scan, on its grid: 1 for the right and 2 for the left, with their vessels and tumours. The values
/// are Hounsfield units, perhaps plus 1024. Throws an InputError if it finds no lung.
Volume segment_lungs(const Volume& scan);

}  // namespace fieldwalk::image
