// Chains of linear transforms and displacement fields, as one map from fixed to moving points, and their inverses.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "base/monitor.h"
#include "grid/volume.h"

namespace fieldwalk::image {

/// A point of the fixed space passes through the links in their order. With none it stays.
struct Chain {
  std::vector<std::variant<Affine, HostField>> links;

  /// The whole as one map, unless it has a field.
  std::optional<Affine> linear() const;

  /// That of the first link, if it is a field. Later fields do not lie in the fixed space.
  std::optional<Grid> grid() const;

  /// `like`, or else its own grid, or else `spare` if it is linear. Throws an InputError if that leaves none.
  Grid grid_for(const std::optional<Grid>& like, const std::optional<Grid>& spare = {}) const;

  /// The displacement of each voxel of a grid. Each field is interpolated once, and goes on from its border.
  HostField displacements(const Grid& grid) const;
  Field displacements(Device& device, const Grid& grid) const;
};

/// Linear if the chain is, and else a field on `like` or on the chain's own grid. With `like` it is always a field.
std::variant<Affine, HostField> composed(Device& device, const Chain& chain, const std::optional<Grid>& like);

/// The same for the map that undoes the chain, where `like` lies in the moving space. Warns where there is none.
std::variant<Affine, HostField> inverted(Device& device, Monitor& monitor, const Chain& chain,
                                         const std::optional<Grid>& like);

}  // namespace fieldwalk::image
