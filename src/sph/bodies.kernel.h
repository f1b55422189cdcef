#pragma once

#include "sph/group.shared.h"

namespace fieldwalk::sph {

FW_GROUP_KERNEL(place_bodies, Index group, FW_IN(Node) nodes, FW_IN(int) leaves, FW_IN(Vec3d) points, FW_IN(int) order,
                FW_IN(float) masses, FW_OUT(Vec4) bodies) {
  const Node leaf = nodes[leaves[group]];
  FW_EACH_LANE {
    const int i = first_point(leaf) + lane;
    if (lane < leaf.count) bodies[i] = vec4(to_vec3(points[i] - centre_of(leaf)), masses[order[i]]);
  }
}

}  // namespace fieldwalk::sph
