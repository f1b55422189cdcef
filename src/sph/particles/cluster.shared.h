// The targets of a leaf in clusters, as in the cluster-pair algorithm of GROMACS. A small cluster has fewer sources in
// reach than its leaf, and leaves fewer lanes idle. On a GPU the lanes are 8 targets times 4 sources. On a CPU a source
// meets 16 targets, which fill a vector.
#pragma once

#include "compute/lanes.shared.h"
#include "spatial/node.shared.h"

namespace fieldwalk::sph {

#if FW_SLOTS == 1
enum { cluster_size = 8, sources_at_once = 4 };
#define FW_EACH_TARGET FW_EACH_LANE
#else
enum { cluster_size = 16, sources_at_once = 1 };
#define FW_EACH_TARGET FW_LANES_BELOW(cluster_size)
#endif

enum { clusters_per_leaf = FW_LANES / cluster_size };

FW_FN int clusters_of(int targets) { return (targets + cluster_size - 1) / cluster_size; }

/// Which of the sources that are taken at once is this thread's.
FW_FN int own_source() {
  int source = 0;
  FW_EACH_TARGET {
    source = sources_at_once > 1 ? lane / cluster_size : 0;
  }
  return source;
}

/// Deals some sources out. Lanes differ within this loop, so they must not meet there.
#define FW_EACH_SOURCE(source, count) for (int source = own_source(); (source) < (count); (source) += sources_at_once)

/// Gives each lane its target's sum over all sources. `scratch` has FW_LANES elements.
FW_FN void sum_over_sources(FW_LOCAL float* scratch, float* values) {
  if (sources_at_once == 1) return;
  sync_lanes();
  FW_EACH_LANE {
    scratch[lane] = values[slot];
  }
  sync_lanes();
  FW_EACH_LANE {
    values[slot] = scratch[lane % cluster_size];
    for (int source = 1; source < sources_at_once; ++source)
      values[slot] += scratch[source * cluster_size + lane % cluster_size];
  }
}

FW_FN void sum_vectors_over_sources(FW_LOCAL float* scratch, LaneVectors* vectors) {
  sum_over_sources(scratch, vectors->x);
  sum_over_sources(scratch, vectors->y);
  sum_over_sources(scratch, vectors->z);
}

/// The same for the largest value, or with a `sign` of -1 for the least.
FW_FN void extreme_over_sources(FW_LOCAL float* scratch, float* values, float sign) {
  if (sources_at_once == 1) return;
  sync_lanes();
  FW_EACH_LANE {
    scratch[lane] = sign * values[slot];
  }
  sync_lanes();
  FW_EACH_LANE {
    float largest = scratch[lane % cluster_size];
    for (int source = 1; source < sources_at_once; ++source)
      largest = max(largest, scratch[source * cluster_size + lane % cluster_size]);
    values[slot] = sign * largest;
  }
}

/// Lists the particles of a leaf that are in a mask, in `members`.
FW_FN void list_members(FW_LOCAL int* members, Node leaf, Uint32 targets) {
  sync_lanes();
  FW_EACH_LANE_IN(targets) members[lanes_before(targets, lane)] = first_point(leaf) + lane;
  sync_lanes();
}

}  // namespace fieldwalk::sph
