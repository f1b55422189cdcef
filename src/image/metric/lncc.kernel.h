// The passes of LNCC. A window is a cell with its 26 neighbours, so all but the first and the last pass work on cells.
// Their arrays hold one row for each quantity.
#pragma once

#include "image/metric/least_squares.shared.h"

namespace fieldwalk::image {

/// Of f, the fixed scan, and m, the warped one.
enum { moment_count, moment_f, moment_m, moment_ff, moment_mm, moment_fm, moment_rows };

/// The cost falls with m at the rate cross f - own_m m + offset_m, and likewise with f. The gains scale each scan's
/// gradient for the Hessian.
enum { rate_cross, rate_own_m, rate_offset_m, rate_own_f, rate_offset_f, gain_f, gain_m, rate_rows };

FW_VOXEL_KERNEL(sum_moments, Int3 cell, GridMap map, Cells cells, FW_IN(float) fixed, FW_IN(float) warped,
                FW_IN(float) region, FW_OUT(float) moments) {
  const CellBox box = cell_box(map, cells, cell);
  float sums[moment_rows] = {0, 0, 0, 0, 0, 0};
  FW_EACH_VOXEL_OF(box, voxel) {
    const Index at = voxel_index(map.to_size, voxel);
    const float f = fixed[at];
    const float m = warped[at];
    if (!is_in_region(region[at]) || !isfinite(f + m)) continue;
    sums[moment_count] += 1;
    sums[moment_f] += f;
    sums[moment_m] += m;
    sums[moment_ff] += f * f;
    sums[moment_mm] += m * m;
    sums[moment_fm] += f * m;
  }
  const Index at = voxel_index(cells.count, cell + map.from_first);
  FW_UNROLL for (int row = 0; row < moment_rows; ++row) moments[at + row * voxel_count(cells.count)] =
      sums[row] * box.per_voxel;
}

/// Adds each cell's two neighbours along an axis, times `weight`. The launch stacks the rows along z.
FW_VOXEL_KERNEL(add_neighbour_cells, Int3 cell, Int3 size, Int3 axis, float weight, FW_IN(float) values,
                FW_OUT(float) sums) {
  const Index at = voxel_index(size, cell);
  const Index stride = voxel_index(size, axis);
  const int place = cell.x * axis.x + cell.y * axis.y + cell.z % size.z * axis.z;
  const int length = size.x * axis.x + size.y * axis.y + size.z * axis.z;
  const float before = place > 0 ? values[at - stride] : 0.0f;
  const float after = place + 1 < length ? values[at + stride] : 0.0f;
  sums[at] = values[at] + weight * (before + after);
}

struct WindowFit {
  float count, mean_f, mean_m;
  float variance_f, variance_m;  ///< With the floor added.
  float correlation;
};

FW_FN WindowFit fit_window(FW_IN(float) moments, Index rows_apart, float variance_floor) {
  const float count = moments[moment_count * rows_apart];
  const float per_count = 1 / max(count, 1e-6f);
  const float f = moments[moment_f * rows_apart] * per_count;
  const float m = moments[moment_m * rows_apart] * per_count;
  const float ff = max(moments[moment_ff * rows_apart] * per_count - f * f, 0.0f) + variance_floor;
  const float mm = max(moments[moment_mm * rows_apart] * per_count - m * m, 0.0f) + variance_floor;
  const WindowFit fit = {count, f, m, ff, mm, (moments[moment_fm * rows_apart] * per_count - f * m) / sqrt(ff * mm)};
  return fit;
}

/// A window costs log(1 + slack - r), times the part of its middle cell that is compared. That is the likelihood of a
/// linear fit with noise of unknown size, so a window counts less the worse it can be matched.
FW_KERNEL(differentiate_windows, Index item, Index count, float variance_floor, float slack, FW_IN(float) of_cells,
          FW_IN(float) of_windows, FW_OUT(float) rates, FW_OUT(float) correlations) {
  const WindowFit fit = fit_window(of_windows + item, count, variance_floor);
  const float weight = of_cells[item] / (max(fit.count, 1e-6f) * (1 + slack - fit.correlation));
  const float cross = weight / sqrt(fit.variance_f * fit.variance_m);
  const float own_m = weight * fit.correlation / fit.variance_m;
  const float own_f = weight * fit.correlation / fit.variance_f;
  rates[item + rate_cross * count] = cross;
  rates[item + rate_own_m * count] = own_m;
  rates[item + rate_offset_m * count] = own_m * fit.mean_m - cross * fit.mean_f;
  rates[item + rate_own_f * count] = own_f;
  rates[item + rate_offset_f * count] = own_f * fit.mean_f - cross * fit.mean_m;
  rates[item + gain_f * count] = weight / fit.variance_f;
  rates[item + gain_m * count] = weight / fit.variance_m;
  correlations[item] = fit.correlation;
}

/// Half of the step is taken as if by each scan, which treats their noise alike.
FW_VOXEL_KERNEL(linearise_correlation, Int3 cell, GridMap map, Cells cells, FW_IN(float) fixed, FW_IN(float) warped,
                FW_IN(float) region, FW_IN(float) rates, FW_IN(float) correlations, FW_OUT(CellSums) totals) {
  const Index own = voxel_index(cells.count, cell + map.from_first);
  float rate[rate_rows];
  FW_UNROLL for (int row = 0; row < rate_rows; ++row) rate[row] = 0.5f * rates[own + row * voxel_count(cells.count)];
  const float scale_f = sqrt(0.5f * rate[gain_f]);
  const float scale_m = sqrt(0.5f * rate[gain_m]);
  const CellBox box = cell_box(map, cells, cell);
  CellSums sums = no_sums();
  FW_EACH_VOXEL_OF(box, voxel) {
    const Index at = voxel_index(map.to_size, voxel);
    if (!is_in_region(region[at])) continue;
    const Vec3 of_f = index_gradient(fixed, map.to_size, voxel);
    const Vec3 of_m = index_gradient(warped, map.to_size, voxel);
    const Vec3 descent = of_m * (rate[rate_cross] * fixed[at] - rate[rate_own_m] * warped[at] + rate[rate_offset_m]) -
                         of_f * (rate[rate_cross] * warped[at] - rate[rate_own_f] * fixed[at] + rate[rate_offset_f]);
    if (!isfinite(descent.x + descent.y + descent.z)) continue;
    sums.structure_tensor = plus_outer_product(sums.structure_tensor, of_f * scale_f + of_m * scale_m, 1);
    sums.descent += descent;
    sums.cost_if_unrelated += 1;
  }
  sums.cost = sums.cost_if_unrelated * (1 - correlations[own]);
  totals[own] = in_world(sums, map, box);
}

enum { weighted_signed_square, weighted_magnitude, weighted_square, covered_weight, whole_weight, correlation_rows };

/// `alone` has the moments of the fixed scan against itself.
FW_KERNEL(list_correlations, Index item, Index count, float variance_floor, FW_IN(float) alone, FW_IN(float) paired,
          FW_OUT(float) rows) {
  const WindowFit own = fit_window(alone + item, count, variance_floor);
  const WindowFit fit = fit_window(paired + item, count, variance_floor);
  const float weight = fit.count * (1 - variance_floor / fit.variance_f);
  rows[item + weighted_signed_square * count] = weight * fit.correlation * fabs(fit.correlation);
  rows[item + weighted_magnitude * count] = weight * fabs(fit.correlation);
  rows[item + weighted_square * count] = weight * fit.correlation * fit.correlation;
  rows[item + covered_weight * count] = weight;
  rows[item + whole_weight * count] = own.count * (1 - variance_floor / own.variance_f);
}

}  // namespace fieldwalk::image
