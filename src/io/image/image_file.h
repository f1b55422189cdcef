// NIfTI, MetaImage and NRRD through ITK, so that geometry is what Slicer, ANTs and elastix see: LPS millimetres.
#pragma once

#include "io/file.h"
#include "io/image/stored_image.h"

namespace fieldwalk::io {

/// Refuses an image whose voxels do not have this many components.
StoredImage read_image(const Path& path, int components = 1);

Grid read_grid(const Path& path);
inline HostVolume read_volume(const Path& path) { return to_volume(read_image(path)); }

/// Refuses a displacement that is not finite.
HostField read_field(const Path& path);

/// Refuses a name whose suffix is no format that can be written.
void check_image_name(const Path& path);

void write_image(const Path& path, const StoredImage& image);

}  // namespace fieldwalk::io
