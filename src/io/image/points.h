#pragma once

#include <vector>

#include "base/vector.h"
#include "io/file.h"

namespace fieldwalk::io {

/// Lines of "x y z". Blank lines, and whatever follows a '#', are passed over.
std::vector<Vec3d> read_points(const Path& path);

}  // namespace fieldwalk::io
