// Solves a dense, positive definite system by Cholesky's method, with the factorisation on the device.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <optional>

#include "compute/buffer.h"

namespace fieldwalk::image {

/// `tiles` holds `n` equations as cholesky.shared.h lays them out, padded with the identity. `on_progress` gets the
/// fraction that has been queued. There is no result if the matrix is not positive definite.
std::optional<Eigen::MatrixX3d> solve_by_cholesky(Buffer<double> tiles, Index n,
                                                  const std::function<void(double)>& on_progress);

}  // namespace fieldwalk::image
