#pragma once

#include "report/picture.h"

namespace fieldwalk::report {

/// The picture with a colour bar below it, which `ticks` label at equal steps, and a line of text below that. The
/// lettering has only the digits, "+-.,=" and the letters that the program's own captions use.
Picture with_colour_bar(const Picture& picture, const std::vector<std::string>& ticks, std::string_view caption);

}  // namespace fieldwalk::report
