// ITK reads some files that are cut short without complaint, and allocates whatever a header claims.
#pragma once

#include "io/file.h"

namespace fieldwalk::io {

/// Each throws an InputError unless the file has room for this many bytes of voxels.
void require_whole_nifti(const Path& path, std::size_t offset, std::size_t bytes);
void require_whole_metaimage(const Path& path, std::size_t bytes);
void require_whole_nrrd(const Path& path, std::size_t bytes);

/// Throws if a DICOM file ends within its pixels.
void require_whole_dicom(const Path& path);

/// Whether a file begins as a CT slice in DICOM does, even if the rest cannot be read.
bool begins_as_ct_slice(const Path& path);

}  // namespace fieldwalk::io
