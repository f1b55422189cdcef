#pragma once

#include "io/geo/job.h"
#include "io/toml_section.h"

namespace fieldwalk::io {

GeoJob read_geo_job(const TomlSource& source);

}  // namespace fieldwalk::io
