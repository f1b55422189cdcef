#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace fieldwalk {

/// A fault that the user can mend: a bad file, setting or option. The program exits with status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// A failure of the device, the disk or the numerics. The program exits with status 1.
class RunError : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

}  // namespace fieldwalk
