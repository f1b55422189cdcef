// ITK reads some files that are cut short without complaint, and allocates whatever a header claims.
#pragma once

#include "io/file.h"

namespace fieldwalk::io {

/// Refuses a header on which ITK would not return.
void check_metaimage_header(const Path& path);

/// Each throws an InputError unless the file has room for its voxels.
void require_whole_metaimage(const Path& path, std::size_t values, std::size_t width);
void require_whole_nrrd(const Path& path, std::size_t bytes);

/// GDCM ends the process on a file that ends before its pixels begin.
bool reaches_dicom_pixels(const Path& path);

/// Throws if a DICOM file ends within its pixels.
void require_whole_dicom(const Path& path);

/// Whether a file begins as a CT slice in DICOM does, even if the rest cannot be read.
bool begins_as_ct_slice(const Path& path);

}  // namespace fieldwalk::io
