#pragma once

#include <optional>

#include "cli/job.h"

namespace fieldwalk::cli {

struct InitArguments {
  std::string problem;
  double count = 0;
  bool glass = false;
  Uint64 seed = 1;
};
void run_init(const Options& options, const InitArguments& arguments);

struct GasArguments {
  io::Path file, config;
  Json given = Json::object();  ///< The settings on the command line, by their keys in cli/sph/setup.h.
  bool resume = false;          ///< Of `run`.
  Index direct_sums = 0;        ///< Of `forces`.
};
void run_evolution(const Options& options, const GasArguments& arguments);
void run_forces(const Options& options, const GasArguments& arguments);

struct RenderArguments {
  io::Path source;
  std::string axis = "z";
  bool slice = false;
  std::vector<double> centre, range, box;
  std::optional<double> width;
  int pixels = 800;
};
void run_render(const Options& options, const RenderArguments& arguments);

/// Writes Evrard's sphere into a folder, and returns the command that collapses it.
std::vector<std::string> make_sph_demo(const io::Path& folder);

}  // namespace fieldwalk::cli
