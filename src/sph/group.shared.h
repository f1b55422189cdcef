// The particles of one leaf walk the tree together, one to a lane. They work in single precision, on offsets from the
// centre of that leaf.
#pragma once

#include "compute/lanes.shared.h"
#include "spatial/node.shared.h"

namespace fieldwalk::sph {

/// A lane's particle. Spare lanes repeat the last one, so they change no vote.
FW_FN int member_of(Node leaf, int lane) { return first_point(leaf) + min(lane, leaf.count - 1); }

FW_FN void load_offsets(LaneVectors* offsets, Node leaf, FW_IN(Vec4) bodies) {
  FW_EACH_LANE {
    set_lane_vector(offsets, slot, xyz(bodies[member_of(leaf, lane)]));
  }
}

/// Puts a leaf's bodies where every lane can read them, as offsets from the centre of `home`.
FW_FN void stage_bodies(FW_LOCAL Vec4* staged, Node leaf, Node home, FW_IN(Vec4) bodies) {
  const Vec3 shift = offset_between(centre_place(home), centre_place(leaf));
  sync_lanes();
  FW_EACH_LANE {
    const Vec4 body = bodies[member_of(leaf, lane)];
    staged[lane] = vec4(xyz(body) + shift, body.w);
  }
  sync_lanes();
}

/// The first leaf from node `at` onwards that a lane reaches, or that reaches a lane if `node_reaches` is given.
FW_FN int next_leaf_in_reach(FW_LOCAL Votes* votes, FW_IN(Node) nodes, FW_IN(float) node_reaches, int at, Node home,
                             const LaneVectors* offsets, const float* reaches) {
  while (at >= 0) {
    const Node node = nodes[at];
    const Vec3 centre = offset_between(centre_place(home), centre_place(node));
    const float node_reach = node_reaches ? node_reaches[at] : 0.0f;
    int is_near[FW_SLOTS];
    FW_EACH_LANE {
      const float reach = max(reaches[slot], node_reach);
      is_near[slot] = box_gap_squared(centre - lane_vector(offsets, slot), unpack(node.extent)) < reach * reach;
    }
    if (!ballot(votes, is_near)) {
      at = node.next;
    } else if (is_leaf(node)) {
      break;
    } else {
      at = node.more;
    }
  }
  return at;
}

/// A bit for each staged body that lies within its element of `reaches` of the box of `home`.
FW_FN Uint32 bodies_in_reach(FW_LOCAL Votes* votes, FW_LOCAL const Vec4* staged, int count, Node home,
                             const float* reaches) {
  int is_near[FW_SLOTS];
  FW_EACH_LANE {
    const float gap = box_gap_squared(xyz(staged[lane]), unpack(home.extent));
    is_near[slot] = (lane < count) & (gap < reaches[slot] * reaches[slot]);
  }
  return ballot(votes, is_near);
}

}  // namespace fieldwalk::sph
