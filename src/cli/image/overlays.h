#pragma once

#include "image/registration.h"
#include "report/page.h"

namespace fieldwalk::cli {

/// Slices through the lungs, along the patient's axes whatever the grid's.
report::Page registration_page(const image::Scan& fixed, const image::Scan& moving, const image::Registration& result);

}  // namespace fieldwalk::cli
