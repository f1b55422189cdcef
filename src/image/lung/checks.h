// What the lung preset measures of its result: the match of the vessels, the lungs' volumes and regional ventilation,
// and the signs of a mirrored scan or of unequal masks.
#pragma once

#include "image/stage/stage.h"

namespace fieldwalk::image {

/// It needs both scans' masks and surfaces.
std::unique_ptr<Stage> lung_check_stage();

}  // namespace fieldwalk::image
