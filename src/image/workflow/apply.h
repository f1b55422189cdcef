// Applies a transform: to an image, which it brings onto a fixed grid, and to points of the fixed space.
#pragma once

#include <optional>

#include "image/workflow/chain.h"
#include "settings/schema.h"

namespace fieldwalk::image {

enum class Interpolation { linear, nearest, cubic };
inline const std::vector<std::string> interpolation_names{"linear", "nearest", "cubic"};

struct WarpSettings {
  Interpolation interpolation = Interpolation::linear;
  std::optional<double> outside;  ///< The value beyond the image, which is its minimum by default. It may be NaN.
  bool texture = false;

  void describe(Schema& schema);
};

/// Throws if the device cannot interpolate as the settings ask.
void validate(const WarpSettings& settings, const Device& device);

/// image(x + field(x)), by linear or cubic interpolation. `warp_nearest` of grid/warp.h keeps labels of any type.
HostVolume warp_image(HostVolume image, const Field& field, const WarpSettings& settings);

/// Their names are for messages.
struct NamedVolume {
  HostVolume voxels;
  std::string name;
};
struct NamedPoints {
  std::vector<Vec3d> positions;
  std::string name;
};

struct MovedPoints {
  std::vector<Vec3d> positions;
  std::vector<bool> was_outside;  ///< Of a field. Such a point moves as the field's border does.
};

/// Warns of the points that meet a field outside its grid.
MovedPoints transform_points(Device& device, Monitor& monitor, const NamedPoints& points, const Chain& chain);

}  // namespace fieldwalk::image
