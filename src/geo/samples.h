#pragma once

#include <string>
#include <vector>

#include "base/monitor.h"
#include "mesh/solid.h"

namespace fieldwalk::geo {

struct Samples {
  std::vector<Vec3d> positions;
  std::vector<double> values;
  std::vector<std::string> holes;  ///< Empty unless they came from drillholes.

  Index size() const { return std::ssize(values); }
};

/// Averages the samples that lie within 0.001 of each other, with a warning. They would make kriging singular.
Samples merge_coincident(Device& device, Monitor& monitor, const Samples& samples);

/// Prepares an ore solid. Small gaps in its surface get a warning, and large ones are refused.
Solid make_domain(Device& device, Monitor& monitor, const HostMesh& mesh);

Samples keep_inside(Device& device, const Solid& solid, const Samples& samples);

}  // namespace fieldwalk::geo
