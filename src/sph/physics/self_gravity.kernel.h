// The energy of self-gravity, and what its softening is checked against.
#pragma once

#include "sph/particles/gas_state.shared.h"
#include "sph/physics/step.shared.h"

namespace fieldwalk::sph {

/// Each pair is in the potentials of both its particles, and so counts half in each.
FW_KERNEL(sum_binding_energy, Index item, Index partials, Index count, FW_IN(float) masses, FW_IN(Vec4) gravity,
          FW_OUT(double) rows) {
  double sum = 0;
  for (Index i = item; i < count; i += partials) sum += masses[i] * (0.5 * gravity[i].w);
  rows[potential_row * partials + item] += sum;
}

FW_KERNEL(list_smoothing_lengths, Index item, FW_IN(GasState) states, FW_OUT(float) lengths) {
  lengths[item] = states[item].smoothing_length;
}

}  // namespace fieldwalk::sph
