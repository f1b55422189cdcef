// The limit that approaching gas sets on a step.
#pragma once

#include "comm/communicator.h"
#include "sph/particles/bodies.h"
#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

/// Lowers the targets' `max_timestep`, so that no gas of any rank can pass them unseen. `motions` has the velocities.
/// `nodes` is the tree's on the host, which a lone rank need not have.
void limit_steps_by_approach(Buffer<float>& max_timestep, const Bodies& gas, const HostArray<Node>& nodes,
                             const Buffer<Vec4>& motions, const Buffer<float>& smoothing_lengths, Period period,
                             Communicator& comm);

}  // namespace fieldwalk::sph
