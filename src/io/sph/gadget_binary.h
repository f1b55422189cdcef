#pragma once

#include "io/file.h"
#include "io/sph/gadget_header.h"

namespace fieldwalk::io {

/// GADGET's formats 1 and 2, in either byte order, with numbers of 4 or 8 bytes.
GadgetFile read_gadget_binary(const Path& path);

}  // namespace fieldwalk::io
