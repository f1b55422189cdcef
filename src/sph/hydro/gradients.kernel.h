// Gradients by weighted least squares, which are exact for a linear field however the neighbours lie: the integral
// approach of Garcia-Senz, Cabezon and Escartin (2012). A neighbour weighs its volume times -(dw/dq) / q, so that
// among even neighbours they are the ordinary gradients of SPH, which the density follows.
#pragma once

#include "base/symmetric.shared.h"
#include "sph/hydro/pair.shared.h"

namespace fieldwalk::sph {

/// The targets of a group's lanes, and the weighted sums of their neighbours' offsets times something.
struct LaneMoments {
  LaneVectors offset, velocity;
  float inverse_h[FW_SLOTS], energy[FW_SLOTS];
  LaneVectors squares, products, by_vx, by_vy, by_vz, by_energy;
};

FW_FN void add_moments(int shape, LaneMoments* own, FW_LOCAL const Vec4* staged, FW_LOCAL const HydroParticle* others,
                       int count) {
  FW_EACH_SOURCE(source, count) {
    const Vec4 body = staged[source];
    const HydroParticle other = others[source];
    const float volume = fast_divide(body.w, other.density);
    FW_EACH_TARGET {
      const Vec3 q = (xyz(body) - lane_vector(&own->offset, slot)) * own->inverse_h[slot];
      const Vec3 weighted = q * (volume * minus_dw_dq_over_q(shape, fast_sqrt(dot(q, q))));
      const Vec3 velocity = unpack(other.velocity) - lane_vector(&own->velocity, slot);
      add_lane_vector(&own->squares, slot, weighted * q);
      add_lane_vector(&own->products, slot, vec3(weighted.y * q.z, weighted.z * q.x, weighted.x * q.y));
      add_lane_vector(&own->by_vx, slot, weighted * velocity.x);
      add_lane_vector(&own->by_vy, slot, weighted * velocity.y);
      add_lane_vector(&own->by_vz, slot, weighted * velocity.z);
      add_lane_vector(&own->by_energy, slot, weighted * (other.energy - own->energy[slot]));
    }
  }
}

/// Neighbours in a plane or on a line say nothing of the other directions, so such moments are made rounder.
FW_FN SymmetricMatrix safe_inverse(SymmetricMatrix moments) {
  const float mean = (moments.squares.x + moments.squares.y + moments.squares.z) / 3;
  const float per_mean = mean > 1e-30f ? 1 / mean : 0.0f;
  SymmetricMatrix shape = {moments.squares * per_mean, moments.products * per_mean};
  shape.squares += max(0.3f - 1.5f * symmetric_determinant(shape), 0.0f);
  const SymmetricMatrix adjugated = adjugate(shape);
  const float factor = per_mean / symmetric_determinant(shape);
  const SymmetricMatrix inverse = {adjugated.squares * factor, adjugated.products * factor};
  return inverse;
}

FW_FN GasGradients finished_gradients(const LaneMoments* own, int slot, float volume) {
  const SymmetricMatrix moments = {lane_vector(&own->squares, slot) / volume,
                                   lane_vector(&own->products, slot) / volume};
  const SymmetricMatrix inverse = safe_inverse(moments);
  const float scale = own->inverse_h[slot] / volume;
  const Vec3 x = symmetric_times(inverse, lane_vector(&own->by_vx, slot)) * scale;
  const Vec3 y = symmetric_times(inverse, lane_vector(&own->by_vy, slot)) * scale;
  const Vec3 z = symmetric_times(inverse, lane_vector(&own->by_vz, slot)) * scale;
  const GasGradients gradients = {pack(inverse.squares),
                                  pack(inverse.products),
                                  {x.x, y.y, z.z},
                                  pack(vec3(y.z + z.y, z.x + x.z, x.y + y.x) * 0.5f),
                                  pack(symmetric_times(inverse, lane_vector(&own->by_energy, slot)) * scale),
                                  length(vec3(z.y - y.z, x.z - z.x, y.x - x.y))};
  return gradients;
}

/// `gradients` is in the order of the input.
FW_GROUP_KERNEL(fit_gradients, Index group, FW_WALK_PARAMETERS, int kernel_shape, FW_IN(HydroParticle) particles,
                FW_OUT(GasGradients) gradients) {
  FW_SHARED WalkScratch scratch;
  FW_SHARED HydroParticle others[FW_LANES];
  for (NeighbourWalk walk = FW_WALK_OF(group); next_cluster(&walk, &scratch);) {
    LaneMoments own = {};
    float reaches[FW_SLOTS];
    FW_EACH_TARGET {
      const HydroParticle particle = particles[walk.particles[slot]];
      set_lane_vector(&own.offset, slot, xyz(bodies[walk.particles[slot]]));
      set_lane_vector(&own.velocity, slot, unpack(particle.velocity));
      own.inverse_h[slot] = particle.inverse_h;
      own.energy[slot] = particle.energy;
      reaches[slot] = 1 / particle.inverse_h;
    }
    for (begin_walk(&walk, &scratch, reaches); stage_neighbours(&walk, &scratch);) {
      FW_STAGE(others, particles, walk, scratch);
      FW_WITH_SHAPE(kernel_shape, add_moments(shape, &own, scratch.staged, others, walk.staged))
    }
    sum_vectors_over_sources(scratch.floats, &own.squares);
    sum_vectors_over_sources(scratch.floats, &own.products);
    sum_vectors_over_sources(scratch.floats, &own.by_vx);
    sum_vectors_over_sources(scratch.floats, &own.by_vy);
    sum_vectors_over_sources(scratch.floats, &own.by_vz);
    sum_vectors_over_sources(scratch.floats, &own.by_energy);
    FW_EACH_TARGET {
      const int i = walk.particles[slot];
      if (lane < walk.targets) gradients[order[i]] = finished_gradients(&own, slot, bodies[i].w / particles[i].density);
    }
  }
}

}  // namespace fieldwalk::sph
