// What a file's header means for a run: the settings that it gives, and warnings where the two disagree.
#pragma once

#include "base/monitor.h"
#include "sph/io/particle_file.h"

namespace fieldwalk::io {

/// With `from_header`, fills in the box, the cosmology, the units and G where they are unset. Any cosmology gets its h
/// and its units, if they can be known, since snapshots must record them.
void adopt_header(sph::Settings& settings, const Path& file, const ParticleFile& input,
                  Communicator& comm = Communicator::self());

/// Those of the settings, or else the file's.
inline std::optional<PhysicalUnits> units_in_use(const sph::Settings& settings, const RunNotes& notes) {
  return settings.units ? settings.units : notes.units;
}

/// Warns of particles that the header promises or leaves out.
void warn_of_missing(Monitor& monitor, const Path& file, const RunNotes& notes);

/// Warns of those, and where the file suggests a setting that was not given.
void warn_of_notes(Monitor& monitor, const Path& file, const RunNotes& notes, const sph::Settings& settings);

}  // namespace fieldwalk::io
