// The settings that a snapshot records, and that a run from it takes over.
#pragma once

#include "base/monitor.h"
#include "io/file.h"
#include "sph/workflow/run.h"

namespace fieldwalk::sph {

/// As JSON.
std::string record_of(const Settings& settings);

/// The recorded values that differ from the defaults, but for those that `given` replaces or makes meaningless.
Value inherited_values(const io::Path& file, const std::string& record, const Value& given);

/// Such as "--eos barotropic, --sound-speed 0.1", with marked keys.
std::string listed_values(const Value& table);

}  // namespace fieldwalk::sph
