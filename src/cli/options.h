#pragma once

#include <string>
#include <vector>

#include "io/file.h"

namespace fieldwalk::cli {

/// What every command takes.
struct Options {
  std::string device = "auto";
  int threads = 0;
  io::Path output;
  bool overwrite = false, quiet = false, profile = false;
  std::vector<std::string> command;  ///< As it was typed.
};

}  // namespace fieldwalk::cli
