#pragma once

#include "sph/group.shared.h"
#include "sph/multipole.shared.h"

namespace fieldwalk::sph {

struct GravityArgs {
  float strength, support, over_support;
  float tolerance;  ///< For one node's error, as a share of a particle's acceleration.
  float least_radii,
      most_radii;  ///< A node is always opened within the first number of its radii, and never past the second.
};

struct LaneFields {
  LaneVectors pull;
  float depth[FW_SLOTS];
};

FW_FN void add_field(LaneFields* fields, int slot, Vec4 field) {
  add_lane_vector(&fields->pull, slot, xyz(field));
  fields->depth[slot] += field.w;
}

FW_FN bool any_within(FW_LOCAL Votes* votes, const float* distances_squared, float radius) {
  int is_near[FW_SLOTS];
  FW_EACH_LANE {
    is_near[slot] = distances_squared[slot] <= radius * radius;
  }
  return ballot(votes, is_near) != 0;
}

/// Adds the staged bodies one by one. In the group's own leaf, each lane leaves out itself.
FW_FN void add_bodies(LaneFields* fields, const LaneVectors* own, FW_LOCAL const Vec4* staged, int count, bool is_home,
                      bool is_softened, float over_support) {
  if (is_softened) {
    for (int j = 0; j < count; ++j) {
      const Vec4 body = staged[j];
      const int self = is_home ? j : -1;
      FW_EACH_LANE {
        const Vec3 offset = xyz(body) - lane_vector(own, slot);
        add_field(fields, slot,
                  point_field(offset, lane == self ? 0.0f : body.w, softened(dot(offset, offset), over_support)));
      }
    }
    return;
  }
  for (int j = 0; j < count; ++j) {
    const Vec4 body = staged[j];
    FW_EACH_LANE {
      const Vec3 offset = xyz(body) - lane_vector(own, slot);
      add_field(fields, slot, point_field(offset, body.w, newtonian(dot(offset, offset))));
    }
  }
}

/// A node is opened for the whole group if it is too near to any lane. Its error goes as its third moment over the
/// fifth power of its distance, so the tolerance is met where the squared distance exceeds the node's `roughness` times
/// a lane's `caution`. That needs the particles' `rough_gravity`; without it, the least number of radii decides alone.
FW_GROUP_KERNEL(walk_gravity, Index group, GravityArgs args, FW_IN(Node) nodes, FW_IN(Multipole) poles,
                FW_IN(float) roughness, FW_IN(int) leaves, FW_IN(int) order, FW_IN(Vec4) bodies,
                FW_IN(Vec4) rough_gravity, FW_OUT(Vec4) gravity) {
  FW_SHARED Votes votes;
  FW_SHARED Vec4 staged[FW_LANES];
  const int home_at = leaves[group];
  const Node home = nodes[home_at];
  LaneVectors own;
  load_offsets(&own, home, bodies);
  LaneFields fields;
  float caution[FW_SLOTS];
  FW_EACH_LANE {
    const float pull = rough_gravity ? length(xyz(rough_gravity[order[member_of(home, lane)]])) : INFINITY;
    caution[slot] = two_fifths_power(args.strength / max(args.tolerance * pull, 1e-30f));
    set_lane_vector(&fields.pull, slot, vec3(0, 0, 0));
    fields.depth[slot] = 0;
  }
  // Rounding must not let a tiny node pass for distant from its own particles.
  const float slack =
      1e-6f * largest_component(unpack(home.extent)) + 1e-13f * largest_component(fabs(unpack(home.high)));

  for (int at = 0; at >= 0;) {
    const Multipole pole = poles[at];
    const Vec3 centre = offset_between(centre_place(home), mass_place(pole));
    float squares[FW_SLOTS];
    int must_open[FW_SLOTS];
    const float least = (pole.radius + slack) * args.least_radii;
    const float most = pole.radius * args.most_radii;
    const float rough = roughness[at];
    FW_EACH_LANE {
      squares[slot] = dot(centre - lane_vector(&own, slot), centre - lane_vector(&own, slot));
      must_open[slot] = squares[slot] <= max(least * least, min(most * most, rough * caution[slot]));
    }
    const bool is_near = ballot(&votes, must_open) != 0;
    if (is_near && pole.more >= 0) {
      at = pole.more;
      continue;
    }
    const bool is_softened = any_within(&votes, squares, pole.radius + slack + args.support);
    if (is_near) {
      const Node leaf = nodes[at];
      stage_bodies(staged, leaf, home, bodies);
      add_bodies(&fields, &own, staged, leaf.count, at == home_at, is_softened, args.over_support);
    } else if (is_softened) {
      FW_EACH_LANE {
        add_field(&fields, slot,
                  multipole_field(centre - lane_vector(&own, slot), pole, softened(squares[slot], args.over_support)));
      }
    } else {
      FW_EACH_LANE {
        add_field(&fields, slot, multipole_field(centre - lane_vector(&own, slot), pole, newtonian(squares[slot])));
      }
    }
    at = pole.next;
  }

  FW_EACH_LANE {
    if (lane < home.count) {
      gravity[order[first_point(home) + lane]] =
          vec4(lane_vector(&fields.pull, slot) * args.strength, -fields.depth[slot] * args.strength);
    }
  }
}

}  // namespace fieldwalk::sph
