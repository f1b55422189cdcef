#include "image/evaluation.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "grid/warp.h"
#include "image/evaluation.kernel.h"

namespace fieldwalk::image {
namespace {

double dice(const Volume& first, const Volume& second) {
  const Index count = first.values.size();
  Buffer<float> rows(first.values.device(), 2 * count);
  launch(rows.device(), compare_masks, count, count, first.values, second.values, rows);
  const std::vector<double> sums = reduce_rows(rows, Reduction::sum, 2);
  return 2 * sums[0] / sums[1];
}

}  // namespace

Deformation measure_deformation(const Volume& jacobian, const Volume& mask) {
  const Index count = jacobian.values.size();
  Buffer<float> rows(jacobian.values.device(), 4 * count);
  launch(rows.device(), list_log_jacobians, count, count, jacobian.values, mask.values, rows);
  const std::vector<double> sums = reduce_rows(rows, Reduction::sum, 4);
  const double mean = sums[2] / sums[1];
  return {reduce(jacobian.values, Reduction::min), reduce(jacobian.values, Reduction::max),
          sums[0] / static_cast<double>(count), sqrt(max(sums[3] / sums[1] - mean * mean, 0.0))};
}

Overlap measure_overlap(const Volume& fixed_mask, const Volume& moving_mask, const Field& field) {
  const Field none = zero_field(field.values.device(), field.grid);
  const Volume fixed = warp(fixed_mask, none, 0);
  return {dice(fixed, warp(moving_mask, none, 0)), dice(fixed, warp(moving_mask, field, 0))};
}

}  // namespace fieldwalk::image
