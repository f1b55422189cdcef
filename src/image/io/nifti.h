// Reads the voxels of NIfTI and Analyze files, and writes NIfTI-1. This is the niftilib that ITK brings, since a second
// one would define the same symbols.
#pragma once

#include "image/io/image_source.h"
#include "image/io/stored_image.h"

namespace fieldwalk::io {

/// Both go by the name: .nii, and .hdr or .img, perhaps with .gz.
bool is_nifti(const Path& path);
bool is_nifti_pair(const Path& path);

/// Scaled values become floats, and displacements become LPS millimetres.
std::vector<StoredImage> read_nifti(Reading& reading);

/// Writes the header that ITK would for `form`, and then `planes`, which holds each component's volume in turn. ITK's
/// own reordering and compression would take longer than a registration.
void write_nifti(const Path& path, const StoredImage& form, std::string_view planes, int volumes = 1);

}  // namespace fieldwalk::io
