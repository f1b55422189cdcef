// The passes of LNCC. A window is a cell with its 26 neighbours, so all but the first and the last pass work on cells.
// Their arrays hold one row for each quantity.
#pragma once

#include "image/metric/strips.shared.h"

namespace fieldwalk::image {

/// Of f, the fixed scan, and m, the warped one.
enum { moment_count, moment_f, moment_m, moment_ff, moment_mm, moment_fm, moment_rows };

/// The cost falls with m at the rate cross f - own_m m + offset_m, and likewise with f. The gains scale each scan's
/// gradient for the Hessian.
enum { rate_cross, rate_own_m, rate_offset_m, rate_own_f, rate_offset_f, gain_f, gain_m, rate_rows };

FW_FN void add_moments(FW_LOCAL float* column, float fixed, float warped, float region) {
  const bool is_seen = isfinite(fixed + warped);
  const bool counts = is_in_region(region) & is_seen;
  const float f = counts ? fixed : 0.0f;
  const float m = counts ? warped : 0.0f;
  const float terms[moment_rows] = {counts ? 1.0f : 0.0f, f, m, f * f, m * m, f * m};
  FW_UNROLL for (Index row = 0; row < moment_rows; ++row) column[row * FW_LANES] += terms[row];
}

FW_GROUP_KERNEL(sum_moments, Index group, GridMap map, Cells cells, FW_IN(float) fixed, FW_IN(float) warped,
                FW_IN(float) region, FW_OUT(float) moments) {
  FW_SHARED float columns[moment_rows * FW_LANES];
  const Strip strip = strip_of(map, cells, group);
  clear_columns(columns, moment_rows);
  FW_EACH_ROW_OF(strip, start) {
    const Index at = voxel_index(map.to_size, start);
    FW_LANES_BELOW(strip.end.x - start.x) {
      add_moments(columns + lane, fixed[at + lane], warped[at + lane], region[at + lane]);
    }
  }
  sync_lanes();
  FW_LANES_BELOW(strip.count) {
    float sums[moment_rows];
    const float per_voxel = add_columns(map, cells, strip, lane, moment_rows, columns, sums);
    FW_UNROLL for (int row = 0; row < moment_rows; ++row) moments[strip.own + lane + row * voxel_count(cells.count)] =
        sums[row] * per_voxel;
  }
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

/// What is summed over a cell's voxels: the structure tensor's squares and products, the descent, and their count.
enum { term_squares = 0, term_products = 3, term_descent = 6, term_count = 9, term_rows = 10 };

FW_FN void add_to_rows(FW_LOCAL float* column, Index row, Vec3 terms) {
  column[row * FW_LANES] += terms.x;
  column[(row + 1) * FW_LANES] += terms.y;
  column[(row + 2) * FW_LANES] += terms.z;
}

FW_FN Vec3 vector_of_rows(const float* sums, int row) { return vec3(sums[row], sums[row + 1], sums[row + 2]); }

/// Gives each lane the rates of its cell, and the roots of its gains. Half of the step is taken as if by each scan,
/// which treats their noise alike.
FW_FN void load_rates(GridMap map, Cells cells, Strip strip, FW_IN(float) rates, float rate[rate_rows][FW_SLOTS]) {
  FW_EACH_LANE {
    FW_UNROLL for (int row = 0; row < rate_rows; ++row) rate[row][slot] = 0;
  }
  for (int cell = 0; cell < strip.count; ++cell) {
    const int first = first_column(map, cells, strip, cell);
    FW_UNROLL for (int row = 0; row < rate_rows; ++row) {
      const float own = 0.5f * rates[strip.own + cell + row * voxel_count(cells.count)];
      FW_EACH_LANE {
        rate[row][slot] = lane >= first ? own : rate[row][slot];
      }
    }
  }
  FW_EACH_LANE {
    rate[gain_f][slot] = sqrt(0.5f * rate[gain_f][slot]);
    rate[gain_m][slot] = sqrt(0.5f * rate[gain_m][slot]);
  }
}

FW_GROUP_KERNEL(linearise_correlation, Index group, GridMap map, Cells cells, FW_IN(float) fixed, FW_IN(float) warped,
                FW_IN(float) region, FW_IN(float) rates, FW_IN(float) correlations, FW_OUT(CellSums) totals) {
  FW_SHARED float columns[term_rows * FW_LANES];
  FW_SHARED Votes votes;
  const Strip strip = strip_of(map, cells, group);
  if (!meets_region(&votes, map.to_size, strip, region)) {
    FW_LANES_BELOW(strip.count) totals[strip.own + lane] = no_sums();
    return;
  }
  float rate[rate_rows][FW_SLOTS];
  load_rates(map, cells, strip, rates, rate);
  clear_columns(columns, term_rows);
  FW_EACH_ROW_OF(strip, start) {
    FW_LANES_BELOW(strip.end.x - start.x) {
      const Int3 voxel = start + ints3(lane, 0, 0);
      const Index at = voxel_index(map.to_size, voxel);
      const float f = fixed[at];
      const float m = warped[at];
      const Vec3 of_f = index_gradient(fixed, map.to_size, voxel);
      const Vec3 of_m = index_gradient(warped, map.to_size, voxel);
      const Vec3 descent =
          of_m * (rate[rate_cross][slot] * f - rate[rate_own_m][slot] * m + rate[rate_offset_m][slot]) -
          of_f * (rate[rate_cross][slot] * m - rate[rate_own_f][slot] * f + rate[rate_offset_f][slot]);
      const bool is_seen = isfinite(descent.x + descent.y + descent.z);
      const bool counts = is_in_region(region[at]) & is_seen;
      const SymmetricMatrix tensor =
          outer_product(either(counts, of_f * rate[gain_f][slot] + of_m * rate[gain_m][slot], vec3(0, 0, 0)));
      add_to_rows(columns + lane, term_squares, tensor.squares);
      add_to_rows(columns + lane, term_products, tensor.products);
      add_to_rows(columns + lane, term_descent, either(counts, descent, vec3(0, 0, 0)));
      columns[term_count * FW_LANES + lane] += counts ? 1.0f : 0.0f;
    }
  }
  sync_lanes();
  FW_LANES_BELOW(strip.count) {
    float sums[term_rows];
    const float per_voxel = add_columns(map, cells, strip, lane, term_rows, columns, sums);
    const CellSums cell = {{vector_of_rows(sums, term_squares), vector_of_rows(sums, term_products)},
                           vector_of_rows(sums, term_descent),
                           sums[term_count] * (1 - correlations[strip.own + lane]),
                           sums[term_count]};
    totals[strip.own + lane] = in_world(cell, map, per_voxel);
  }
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
