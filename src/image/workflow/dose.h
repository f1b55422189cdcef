// Accumulates dose over phases or fractions by direct dose mapping: sum(x) = the sum of weight * dose(T(x)). The dose
// is interpolated, so energy is not conserved where tissue is compressed.
#pragma once

#include <functional>

#include "image/workflow/apply.h"

namespace fieldwalk::image {

struct DosePhases {
  std::size_t count;

  /// From the sum's space to the phase's. They are asked for in turn, since one is often larger than all the doses.
  std::function<Chain(std::size_t phase)> transform;

  std::vector<double> weights;  ///< Without any, each is 1.
};

/// One dose may serve all the phases, and beyond its grid it is 0. The sum lies on `like`, or on the first transform's
/// grid, or else on the first dose's.
HostVolume accumulate(Device& device, Monitor& monitor, const std::vector<NamedVolume>& doses, const DosePhases& phases,
                      const std::optional<Grid>& like);

}  // namespace fieldwalk::image
