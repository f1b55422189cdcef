#pragma once

#include <vector>

#include "image/demons.h"

namespace fieldwalk::image {

/// A mask may lie on another grid than its image. The names are for messages.
struct Scan {
  HostVolume image, mask;
  std::string mask_name = "mask";
};

enum class Stage { affine, surface, intensity };

struct Settings {
  Stage last_stage = Stage::intensity;
  std::vector<double> surface_scales{40, 25, 15, 10};
  Index spline_pairs = 1000;
  DemonsSettings demons;
};

/// warped(x) = moving(x + field(x)). The inverse lies on the moving grid, and the rest on the fixed one.
struct Registration {
  HostField field, inverse;
  HostVolume warped, jacobian;
  double dice_before, dice_after;
  double least_jacobian, greatest_jacobian;
};

Registration register_lungs(Device& device, Monitor& monitor, const Scan& fixed, const Scan& moving,
                            const Settings& settings);

}  // namespace fieldwalk::image
