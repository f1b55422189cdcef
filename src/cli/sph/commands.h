#pragma once

#include <optional>

#include "cli/options.h"
#include "sph/evolve.h"

namespace fieldwalk::cli {

struct InitArguments {
  std::string problem;
  double count = 0;
};
void run_init(const Options& options, const InitArguments& arguments);

/// What is not given comes from the config file, and otherwise from the defaults.
struct GasArguments {
  io::Path file, config;
  std::optional<double> gravitational_constant, gamma, softening, theta, neighbours;
  std::string kernel = "cubic";
  bool no_gravity = false;
  sph::Schedule schedule;
};
void run_evolution(const Options& options, const GasArguments& given);
void run_forces(const Options& options, const GasArguments& arguments);

/// Writes Evrard's sphere into a folder, and returns the command that collapses it.
std::vector<std::string> make_sph_demo(const io::Path& folder);

}  // namespace fieldwalk::cli
