#pragma once

#include "sph/group.shared.h"
#include "sph/opening.shared.h"

namespace fieldwalk::sph {

/// The targets of a group's lanes, and their sums.
struct LaneFields {
  LaneVectors offset, pull;
  float over_support[FW_SLOTS], depth[FW_SLOTS];
};

FW_FN void add_field(LaneFields* own, int slot, Vec4 field) {
  add_lane_vector(&own->pull, slot, xyz(field));
  own->depth[slot] += field.w;
}

FW_FN bool any_within(FW_LOCAL Votes* votes, const float* distances_squared, float radius) {
  int is_near[FW_SLOTS];
  FW_EACH_LANE {
    is_near[slot] = distances_squared[slot] <= radius * radius;
  }
  return ballot(votes, is_near) != 0;
}

FW_FN void add_distant_bodies(LaneFields* own, FW_LOCAL const Vec4* staged, int count) {
  for (int j = 0; j < count; ++j) {
    const Vec4 body = staged[j];
    FW_EACH_LANE {
      const Vec3 offset = xyz(body) - lane_vector(&own->offset, slot);
      add_field(own, slot, point_field(offset, body.w, newtonian(dot(offset, offset))));
    }
  }
}

/// In the group's own leaf, each lane leaves out itself.
FW_FN void add_softened_bodies(LaneFields* own, FW_LOCAL const Vec4* staged, Node leaf, bool is_home,
                               FW_IN(float) supports) {
  for (int j = 0; j < leaf.count; ++j) {
    const Vec4 body = staged[j];
    const int self = is_home ? j : -1;
    const float over_support = supports ? fast_divide(1, supports[first_point(leaf) + j]) : INFINITY;
    FW_EACH_LANE {
      const Vec3 offset = xyz(body) - lane_vector(&own->offset, slot);
      const Falloff falloff = softened(dot(offset, offset), min(own->over_support[slot], over_support));
      add_field(own, slot, point_field(offset, lane == self ? 0.0f : body.w, falloff));
    }
  }
}

FW_FN void add_node(LaneFields* own, Multipole pole, Vec3 centre, const float* squares, bool is_softened,
                    float support) {
  if (is_softened) {
    const float over_support = fast_divide(1, support);
    FW_EACH_LANE {
      const Falloff falloff = softened(squares[slot], min(own->over_support[slot], over_support));
      add_field(own, slot, multipole_field(centre - lane_vector(&own->offset, slot), pole, falloff));
    }
  } else {
    FW_EACH_LANE {
      add_field(own, slot, multipole_field(centre - lane_vector(&own->offset, slot), pole, newtonian(squares[slot])));
    }
  }
}

/// A node is opened for the whole group if it is too near to any lane. `gravity` comes with an earlier result, which
/// sets the tolerance. `supports` are those of the softenings, in the tree's order, and null if they are all equal.
FW_GROUP_KERNEL(walk_gravity, Index group, GravityArgs args, FW_IN(Node) nodes, FW_IN(Multipole) poles,
                FW_IN(float) roughness, FW_IN(int) leaves, FW_IN(int) order, FW_IN(Vec4) bodies,
                FW_IN(Uint32) leaf_targets, FW_IN(float) supports, FW_IN(float) widest, FW_IN(float) narrowest,
                FW_OUT(Vec4) gravity) {
  FW_SHARED Votes votes;
  FW_SHARED Vec4 staged[FW_LANES];
  const Uint32 targets = leaf_targets[group];
  if (targets == 0) return;
  const int home_at = leaves[group];
  const Node home = nodes[home_at];
  LaneFields own;
  load_offsets(&own.offset, home, targets, bodies);
  float caution[FW_SLOTS];
  FW_EACH_LANE {
    const int i = target_of(home, targets, lane);
    caution[slot] = caution_of(args, gravity[order[i]]);
    own.over_support[slot] = 1 / (supports ? supports[i] : args.support);
    set_lane_vector(&own.pull, slot, vec3(0, 0, 0));
    own.depth[slot] = 0;
  }
  const float slack = slack_of(home);
  const float home_support = widest ? widest[home_at] : args.support;

  for (int at = 0; at >= 0;) {
    const Multipole pole = poles[at];
    const Vec3 centre = offset_between(centre_place(home), mass_place(pole));
    const Opening opening = opening_of(args, pole.radius, slack, at, widest, narrowest);
    const float rough = roughness[at];
    float squares[FW_SLOTS];
    int is_too_near[FW_SLOTS];
    FW_EACH_LANE {
      const Vec3 offset = centre - lane_vector(&own.offset, slot);
      squares[slot] = dot(offset, offset);
      is_too_near[slot] = must_open(opening, squares[slot], rough, caution[slot]);
    }
    const bool is_near = ballot(&votes, is_too_near) != 0;
    if (is_near && pole.more >= 0) {
      at = pole.more;
      continue;
    }
    const bool is_softened = any_within(&votes, squares, pole.radius + slack + max(home_support, opening.support));
    if (is_near) {
      const Node leaf = nodes[at];
      stage_bodies(staged, leaf, centre_place(home), bodies);
      if (is_softened) add_softened_bodies(&own, staged, leaf, at == home_at, supports);
      if (!is_softened) add_distant_bodies(&own, staged, leaf.count);
    } else {
      add_node(&own, pole, centre, squares, is_softened, opening.support);
    }
    at = pole.next;
  }

  FW_EACH_LANE {
    if (has_target(targets, lane)) {
      gravity[order[first_point(home) + lane]] =
          scaled_field(vec4(lane_vector(&own.pull, slot), own.depth[slot]), args.strength);
    }
  }
}

FW_KERNEL(sort_supports, Index item, float factor, FW_IN(int) order, FW_IN(float) softenings, FW_OUT(float) supports) {
  supports[item] = factor * softenings[order[item]];
}

}  // namespace fieldwalk::sph
