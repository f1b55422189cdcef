// The hydrodynamic accelerations and du/dt, summed over neighbours. The particles of a leaf walk as a group.
#pragma once

#include "sph/hydro/pair.shared.h"
#include "sph/particles/group.shared.h"
#include "sph/physics/equation_of_state.shared.h"

namespace fieldwalk::sph {

/// Omega is 0 where the smoothing length was capped.
FW_FN float safe_omega(float omega) { return omega > 0 ? max(omega, 0.05f) : 1.0f; }

/// `motions` holds velocities, and internal energies in w. `softening_pressures` may be null.
FW_KERNEL(prepare_hydro, Index item, EquationOfState eos, int shape, int is_high_order, FW_IN(int) order,
          FW_IN(Vec3d) points, FW_IN(Vec4) motions, FW_IN(float) smoothing_lengths, FW_IN(float) densities,
          FW_IN(float) omegas, FW_IN(float) softening_pressures, FW_IN(GasState) states, FW_IN(float) max_timestep,
          FW_OUT(HydroParticle) particles, FW_OUT(float) sorted_lengths, FW_OUT(float) sorted_timesteps) {
  const int i = order[item];
  const Vec3d position = eos.kind == locally_isothermal ? points[item] : vec3d(0, 0, 0);
  const Thermal thermal = thermal_state(eos, motions[i].w, densities[i], position);
  const float inverse_h = 1 / smoothing_lengths[i];
  const float gradient_norm = inverse_h * inverse_h * inverse_h * inverse_h / profile_volume(shape);
  // The high-order scheme has faces for the thermal pressure. Softening's needs the exact gradient of the density.
  const float pushing =
      (is_high_order ? 0.0f : thermal.pressure_over_density) + (softening_pressures ? softening_pressures[i] : 0.0f);
  const float pressure_term = gradient_norm / densities[i] * pushing / safe_omega(omegas[i]);
  const HydroParticle particle = {
      pack(xyz(motions[i])), thermal.sound_speed, inverse_h,
      densities[i],          gradient_norm,       pressure_term,
      states[i].alpha,       thermal.energy,      thermal.pressure_over_density * densities[i],
      max_timestep[i]};
  particles[item] = particle;
  sorted_lengths[item] = smoothing_lengths[i];
  sorted_timesteps[item] = max_timestep[i];
}

/// The work of softening's pressure is potential energy, and no heat.
FW_KERNEL(remove_softening_work, Index item, FW_IN(float) softening_pressures, FW_IN(float) omegas,
          FW_OUT(GasRates) rates) {
  rates[item].change.w += softening_pressures[item] / safe_omega(omegas[item]) * rates[item].divergence;
}

FW_KERNEL(list_retained_energies, Index item, EquationOfState eos, FW_IN(double) integrated, FW_IN(GasState) states,
          FW_IN(Vec3d) positions, FW_OUT(double) retained) {
  retained[item] = retained_energy(eos, integrated[item], states[item].density, positions[item]);
}

FW_FN void add_pairs(int shape, FW_LOCAL Votes* votes, LaneHydro* own, FW_LOCAL const Vec4* staged,
                     FW_IN(HydroParticle) particles, Uint32 left, PressureArgs args) {
  for (; left; left &= left - 1) {
    const Vec4 body = staged[lowest_bit(left)];
    const HydroParticle other = particles[lowest_bit(left)];
    if (!is_any_neighbour(votes, own, body, other)) continue;
    FW_EACH_LANE {
      add_pair(shape, own, slot, body, other, args);
    }
  }
}

/// Gives the targets' rates, and flags the neighbours whose steps are too long beside theirs.
FW_GROUP_KERNEL(sum_pressure, Index group, PressureArgs args, FW_IN(Node) nodes, FW_IN(float) node_reaches,
                FW_IN(int) leaves, FW_IN(int) order, FW_IN(Vec4) bodies, FW_IN(Uint32) leaf_targets,
                FW_IN(HydroParticle) particles, FW_IN(float) smoothing_lengths, FW_IN(float) max_timestep,
                FW_OUT(GasRates) rates, FW_OUT(int) is_woken) {
  FW_SHARED Votes votes;
  FW_SHARED Vec4 staged[FW_LANES];
  FW_SHARED float scratch[FW_LANES];
  const Uint32 targets = leaf_targets[group];
  if (targets == 0) return;
  const Node target_leaf = nodes[leaves[group]];
  LaneHydro own;
  float reaches[FW_SLOTS];
  FW_EACH_LANE {
    const int i = target_of(target_leaf, targets, lane);
    begin_sums(&own, slot, bodies[i], particles[i]);
    reaches[slot] = smoothing_lengths[i];
  }
  const float reach = largest_of_lanes(scratch, reaches);
  const float waking_timestep = waking_timestep_of(scratch, &own);

  for (int image = 0; image < args.period.images; ++image) {
    const Place origin = image_of(target_leaf, args.period, image);
    for (int at = 0; (at = next_leaf_in_reach(&votes, nodes, node_reaches, at, origin, &own.offset, reaches)) >= 0;
         at = nodes[at].next) {
      const Node leaf = nodes[at];
      const int first = first_point(leaf);
      stage_bodies(staged, leaf, origin, bodies);
      float either_reach[FW_SLOTS];
      int is_slow[FW_SLOTS];
      FW_EACH_LANE {
        either_reach[slot] = max(reach, smoothing_lengths[first + lane]);
        is_slow[slot] = max_timestep[first + lane] > waking_timestep;
      }
      const Uint32 near = bodies_in_reach(&votes, staged, leaf.count, target_leaf, either_reach);
      FW_WITH_SHAPE(args.shape, add_pairs(shape, &votes, &own, staged, particles + first, near, args))
      wake_bodies(&own, staged, particles + first, order + first, near & ballot(&votes, is_slow), is_woken);
    }
  }

  FW_EACH_LANE {
    if (has_lane(targets, lane)) rates[order[first_point(target_leaf) + lane]] = finished_rates(&own, slot);
  }
}

}  // namespace fieldwalk::sph
