// The limit that approaching gas sets on a step.
#pragma once

#include "comm/communicator.h"
#include "sph/particles/bodies.h"
#include "sph/particles/gas_state.shared.h"
#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

/// For each node. `motions` has the velocities, in the order of the input.
Buffer<VelocityBox> velocity_boxes_of(const Tree& tree, const Buffer<Vec4>& motions);

/// Lowers the targets' `max_timestep`, so that no gas of any rank can pass them unseen.
void limit_steps_by_approach(Buffer<float>& max_timestep, const Bodies& gas, const Buffer<VelocityBox>& boxes,
                             const Buffer<float>& smoothing_lengths, Period period, Communicator& comm);

}  // namespace fieldwalk::sph
