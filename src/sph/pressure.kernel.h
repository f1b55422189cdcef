// Pressure with the terms for a varying smoothing length (Springel and Hernquist 2002, in the energy form of Price
// 2012), and artificial viscosity by signal velocity (Monaghan 1997).
#pragma once

#include "sph/group.shared.h"
#include "sph/spline.shared.h"

namespace fieldwalk::sph {

/// What a pair needs of each of its particles.
struct Fluid {
  Packed3 velocity;
  float sound_speed;
  float over_support, density;
  float gradient;  ///< Times the spline's fall, this is how fast the smoothing kernel falls.
  float push;      ///< `gradient` P / (omega density^2).
} __attribute__((aligned(16)));

/// `motions` holds velocities, and internal energies in w.
FW_KERNEL(describe_fluid, Index item, float gamma, FW_IN(int) order, FW_IN(Vec4) motions, FW_IN(float) supports,
          FW_IN(float) densities, FW_IN(float) omegas, FW_OUT(Fluid) fluids, FW_OUT(float) sorted_supports) {
  const int i = order[item];
  const float pressure_over_density = (gamma - 1) * max(motions[i].w, 0.0f);
  const float over_support = 1 / supports[i];
  const float gradient = over_support * over_support * over_support * over_support / (float)FW_SPLINE_VOLUME;
  const float omega = omegas[i] > 0 ? max(omegas[i], 0.05f) : 1.0f;
  const Fluid fluid = {pack(xyz(motions[i])),
                       sqrt(gamma * pressure_over_density),
                       over_support,
                       densities[i],
                       gradient,
                       gradient / densities[i] * pressure_over_density / omega};
  fluids[item] = fluid;
  sorted_supports[item] = supports[i];
}

/// The fluids of a group's lanes, by component, and their sums over the pairs.
struct LaneFluids {
  LaneVectors offset, velocity, acceleration;
  float sound_speed[FW_SLOTS], over_support[FW_SLOTS], density[FW_SLOTS], gradient[FW_SLOTS], push[FW_SLOTS];
  float separation[FW_SLOTS], friction[FW_SLOTS], signal[FW_SLOTS];
};

FW_FN void add_pair(LaneFluids* own, int slot, Vec4 body, Fluid other, float viscosity) {
  const Vec3 away = lane_vector(&own->offset, slot) - xyz(body);
  const float squared = dot(away, away);
  const float over_r = fast_rsqrt(max(squared, 1e-36f));
  const float own_fall = spline_fall(squared * over_r * own->over_support[slot]);
  const float other_fall = spline_fall(squared * over_r * other.over_support);
  const float parting = dot(lane_vector(&own->velocity, slot) - unpack(other.velocity), away) * over_r;
  const float closing = max(-parting, 0.0f);
  const float signal = own->sound_speed[slot] + other.sound_speed + 3 * closing;
  const float falls = own->gradient[slot] * own_fall + other.gradient * other_fall;
  const float drag = fast_divide(0.5f * viscosity * signal * closing * falls, own->density[slot] + other.density);
  add_lane_vector(&own->acceleration, slot,
                  away * (body.w * (own->push[slot] * own_fall + other.push * other_fall + drag) * over_r));
  own->separation[slot] += body.w * own_fall * parting;
  own->friction[slot] += body.w * drag * closing;
  own->signal[slot] = max(own->signal[slot], falls > 0 ? signal : 0.0f);
}

/// Gives accelerations with the rate of heating in w, the divergence of the velocity, and the fastest signal.
FW_GROUP_KERNEL(sum_pressure, Index group, float viscosity, FW_IN(Node) nodes, FW_IN(float) node_reaches,
                FW_IN(int) leaves, FW_IN(int) order, FW_IN(Vec4) bodies, FW_IN(Fluid) fluids, FW_IN(float) supports,
                FW_OUT(Vec4) rates, FW_OUT(float) divergences, FW_OUT(float) signals) {
  FW_SHARED Votes votes;
  FW_SHARED Vec4 staged[FW_LANES];
  FW_SHARED float scratch[FW_LANES];
  const Node home = nodes[leaves[group]];
  LaneFluids own;
  load_offsets(&own.offset, home, bodies);
  float reaches[FW_SLOTS];
  FW_EACH_LANE {
    const Fluid fluid = fluids[member_of(home, lane)];
    reaches[slot] = supports[member_of(home, lane)];
    set_lane_vector(&own.velocity, slot, unpack(fluid.velocity));
    set_lane_vector(&own.acceleration, slot, vec3(0, 0, 0));
    own.sound_speed[slot] = fluid.sound_speed;
    own.over_support[slot] = fluid.over_support;
    own.density[slot] = fluid.density;
    own.gradient[slot] = fluid.gradient;
    own.push[slot] = fluid.push;
    own.separation[slot] = 0;
    own.friction[slot] = 0;
    own.signal[slot] = 2 * fluid.sound_speed;
  }
  const float reach = largest_of_lanes(scratch, reaches);

  for (int at = 0; (at = next_leaf_in_reach(&votes, nodes, node_reaches, at, home, &own.offset, reaches)) >= 0;
       at = nodes[at].next) {
    const Node leaf = nodes[at];
    stage_bodies(staged, leaf, home, bodies);
    float either_reach[FW_SLOTS];
    FW_EACH_LANE {
      either_reach[slot] = max(reach, supports[member_of(leaf, lane)]);
    }
    for (Uint32 left = bodies_in_reach(&votes, staged, leaf.count, home, either_reach); left; left &= left - 1) {
      const Vec4 body = staged[lowest_bit(left)];
      const Fluid other = fluids[first_point(leaf) + lowest_bit(left)];
      FW_EACH_LANE {
        add_pair(&own, slot, body, other, viscosity);
      }
    }
  }

  FW_EACH_LANE {
    if (lane < home.count) {
      const int i = order[first_point(home) + lane];
      rates[i] =
          vec4(lane_vector(&own.acceleration, slot), 0.5f * own.friction[slot] - own.push[slot] * own.separation[slot]);
      divergences[i] = own.gradient[slot] / own.density[slot] * own.separation[slot];
      signals[i] = own.signal[slot];
    }
  }
}

}  // namespace fieldwalk::sph
