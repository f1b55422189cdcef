#pragma once

#include "io/file.h"
#include "sph/evolve.h"

namespace fieldwalk::io {

struct SavedRun {
  std::string settings;  ///< As JSON.
  std::string device;
  Uint64 fingerprint = 0;
  sph::Record record;
  sph::Checkpoint checkpoint;
};

/// Tells the particles that a run started from.
Uint64 fingerprint_of(const sph::Particles& particles);

void write_checkpoint(const Path& path, const SavedRun& run);

/// Refuses the checkpoint of a run that started from other particles.
SavedRun read_checkpoint(const Path& path, const sph::Particles& first_particles);

}  // namespace fieldwalk::io
