// The pictures of report.html: overlays, checkerboards, and maps of the Jacobian and the displacement. Slices go
// through the mask, along the patient's axes whatever the grid's.
#pragma once

#include "image/workflow/evaluation.h"
#include "image/workflow/registration.h"
#include "report/page.h"
#include "run/json.h"

namespace fieldwalk::image {

inline constexpr const char* registration_title = "Registration";

/// The quality warnings, overlays, checkerboards, maps and convergence. `is_brief` keeps to one plane, for a series of
/// phases.
void add_registration(report::Page& page, const Scan& fixed_scan, const HostVolume& moving, const Registration& result,
                      bool is_brief = false);

/// A table of the summary's records of several registrations, or of their errors. Those without a name are numbered.
void add_outcomes(report::Page& page, const std::string& kind, const Json& records);

report::Page evaluation_page(const HostField& field, const Evaluation& result);

}  // namespace fieldwalk::image
