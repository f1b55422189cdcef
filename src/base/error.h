#pragma once

#include <fieldwalk/error.h>
#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace fieldwalk {

/// A fault that the user can mend: a bad file, setting or option. The program exits with status 2.
class InputError : public v1::InputError {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> text, Args&&... args)
      : v1::InputError(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// A failure of the device, the disk or the numerics. The program exits with status 1.
class RunError : public v1::RunError {
 public:
  template <class... Args>
  explicit RunError(fmt::format_string<Args...> text, Args&&... args)
      : v1::RunError(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// Does `work`, and puts the name of the file or setting at fault before the message of any InputError.
template <class Work>
auto blaming(std::string_view source, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", source, error.what());
  }
}

}  // namespace fieldwalk
