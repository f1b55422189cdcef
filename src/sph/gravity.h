#pragma once

#include <optional>

#include "sph/bodies.h"

namespace fieldwalk::sph {

/// Each particle's acceleration, with its potential in w, in the order of the input. `softening` is Plummer-equivalent.
/// An `earlier` result for nearly the same positions saves the rough walk that sets each particle's tolerance.
Buffer<Vec4> gravity_of(const Bodies& bodies, double constant, double softening, std::optional<double> theta,
                        const Buffer<Vec4>& earlier);

}  // namespace fieldwalk::sph
