#pragma once

#include "io/sph/gadget_header.h"
#include "io/sph/hdf5.h"
#include "sph/settings.h"

namespace fieldwalk::io {

/// As GADGET, AREPO, SWIFT or fieldwalk write it.
GadgetFile read_gadget_hdf5(const Path& path);

/// Writes the arrays that the snapshot has. The settings that go with them are recorded in the group /Fieldwalk.
void write_gadget_hdf5(const Path& path, const sph::Snapshot& snapshot, const sph::Settings& settings,
                       std::optional<PhysicalUnits> units = {});

}  // namespace fieldwalk::io
