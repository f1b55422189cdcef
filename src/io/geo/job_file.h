#pragma once

#include "io/geo/job.h"

namespace fieldwalk::io {

GeoJob read_geo_job(const Path& path);

}  // namespace fieldwalk::io
