// ITK's transforms in HDF5. ITK's own reader would link HDF5's C++ library, which closes every file at exit, and so
// crashes after a write to a full disk.
#pragma once

#include <variant>

#include "grid/volume.h"
#include "io/file.h"

namespace fieldwalk::io {

/// The same transforms in ITK's text format. The parameters of one that is too large to be linear are left out.
std::string hdf5_transform_text(const Path& path);

/// The file's one transform or its composite's parts, in the file's order: a displacement field as such, and any other
/// as its text.
std::vector<std::variant<std::string, HostField>> hdf5_transform_parts(const Path& path);

}  // namespace fieldwalk::io
