#pragma once

#include "base/monitor.h"
#include "io/file.h"
#include "sph/particles.h"

namespace fieldwalk::io {

/// GADGET's HDF5 or its format 1, whichever the file holds. Impossible particles are refused.
sph::Particles read_particles(const Path& path, Monitor& monitor);

}  // namespace fieldwalk::io
