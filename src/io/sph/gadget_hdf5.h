#pragma once

#include "io/sph/gadget_header.h"
#include "io/sph/hdf5.h"
#include "sph/settings.h"

namespace fieldwalk::io {

GadgetFile read_gadget_hdf5(const Path& path);

/// Writes the arrays that the snapshot has. The settings that made them, if any, go into the group /Fieldwalk.
void write_gadget_hdf5(const Path& path, const sph::Snapshot& snapshot, const std::optional<sph::Settings>& settings);

}  // namespace fieldwalk::io
