// The gravity that each particle of a group sums for itself: of near nodes, and of the bodies in opened leaves.
#pragma once

#include "sph/gravity/opening.shared.h"
#include "sph/particles/group.shared.h"

namespace fieldwalk::sph {

/// The targets of a group's lanes, and their sums.
struct LaneFields {
  LaneVectors offset, acceleration;
  float inverse_support[FW_SLOTS], minus_potential[FW_SLOTS];
};

FW_FN void add_field(LaneFields* own, int slot, Vec4 field) {
  add_lane_vector(&own->acceleration, slot, xyz(field));
  own->minus_potential[slot] += field.w;
}

FW_FN void add_node(LaneFields* own, Multipole pole, Place origin) {
  const Vec3 centre = offset_between(origin, mass_place(pole));
  FW_EACH_LANE {
    const Vec3 offset = centre - lane_vector(&own->offset, slot);
    add_field(own, slot, multipole_field(offset, pole, newtonian(dot(offset, offset))));
  }
}

FW_FN void add_softened_node(LaneFields* own, Multipole pole, Place origin, float support, int parts) {
  const Vec3 centre = offset_between(origin, mass_place(pole));
  const float inverse_support = fast_divide(1, support);
  const Multipole share = scaled_pole(pole, share_of_part(parts));
  for (int part = 0; part < parts; ++part) {
    FW_EACH_LANE {
      const Vec3 offset = centre - lane_vector(&own->offset, slot);
      const float inverse = pair_inverse_support(parts, part, own->inverse_support[slot], inverse_support);
      add_field(own, slot, multipole_field(offset, share, softened(dot(offset, offset), inverse)));
    }
  }
}

/// The lane `self` leaves the body out, since it is its own.
FW_FN void add_softened_body(LaneFields* own, Vec4 body, float inverse_support, int self, int parts) {
  const float mass = body.w * share_of_part(parts);
  for (int part = 0; part < parts; ++part) {
    FW_EACH_LANE {
      const Vec3 offset = xyz(body) - lane_vector(&own->offset, slot);
      const float inverse = pair_inverse_support(parts, part, own->inverse_support[slot], inverse_support);
      add_field(own, slot, point_field(offset, lane == self ? 0.0f : mass, softened(dot(offset, offset), inverse)));
    }
  }
}

enum { bodies_at_once = 8 };

/// Sums bodies beyond the softening from the end of a list, some at once, and returns how many are left.
FW_FN int add_listed_bodies(LaneFields* own, FW_LOCAL const Vec4* list, int size, int batch) {
  for (; size >= batch; size -= batch) {
    FW_EACH_LANE {
      FW_UNROLL for (int j = 1; j <= batch; ++j) {
        const Vec4 body = list[size - j];
        const Vec3 offset = xyz(body) - lane_vector(&own->offset, slot);
        add_field(own, slot, point_field(offset, body.w, newtonian(dot(offset, offset))));
      }
    }
  }
  return size;
}

}  // namespace fieldwalk::sph
