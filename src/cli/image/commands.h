#pragma once

#include <optional>

#include "cli/options.h"

namespace fieldwalk::cli {

struct RegisterArguments {
  io::Path fixed, moving, fixed_mask, moving_mask;
  std::string method = "demons", stop_after, format = "nii.gz";
};
void run_register(const Options& options, const RegisterArguments& arguments);

struct TpsArguments {
  io::Path fixed_points, moving_points, like;
  double smoothing = 0;
};
void run_tps(const Options& options, const TpsArguments& arguments);

struct WarpArguments {
  io::Path image, field;
  std::string interpolation = "linear";
  std::optional<double> outside;
  bool texture = false;
};
void run_warp(const Options& options, const WarpArguments& arguments);

void run_surface(const Options& options, const io::Path& mask);

/// Writes a pair of phantom scans into a folder, and returns the command that registers them.
std::vector<std::string> make_image_demo(const io::Path& folder);

}  // namespace fieldwalk::cli
