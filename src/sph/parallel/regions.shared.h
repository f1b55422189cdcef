// What a rank tells the others of its targets.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::sph {

/// Boxes that follow each other along the curve, by component. Each is around some targets, and has the greatest needs
/// of any of them.
struct RegionBatch {
  float high[3][FW_LANES], low[3][FW_LANES], extent[3][FW_LANES];  ///< As in a Node.
  float opening_tolerance[FW_LANES];                               ///< As in sph/gravity/opening.shared.h.
  float reach[FW_LANES];                                           ///< Within which they must see every point.
};

/// A node that no region opens stands in the other rank's tree as this many masses.
enum { pseudo_particles_per_node = 6 };

}  // namespace fieldwalk::sph
