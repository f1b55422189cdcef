#pragma once

#include <fieldwalk/error.h>

#include <string>
#include <vector>

namespace fieldwalk::v1 {

FIELDWALK_API std::string version();

/// The `fieldwalk` command, given its arguments without its name. It prints, takes over signals, and returns
/// the exit status.
FIELDWALK_API int run_program(const std::vector<std::string>& arguments);

}  // namespace fieldwalk::v1
