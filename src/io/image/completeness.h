// ITK reads some files that are cut short without complaint, and allocates whatever a header claims.
#pragma once

#include "io/file.h"

namespace fieldwalk::io {

/// Each throws an InputError unless the file has room for this many bytes of voxels.
void require_whole_nifti(const Path& path, std::size_t offset, std::size_t bytes);
void require_whole_metaimage(const Path& path, std::size_t bytes);
void require_whole_nrrd(const Path& path, std::size_t bytes);

}  // namespace fieldwalk::io
