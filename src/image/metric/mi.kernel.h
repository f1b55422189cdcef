// The joint histogram of two scans, and the normal equations of their mutual information.
#pragma once

#include "image/metric/least_squares.shared.h"

namespace fieldwalk::image {

enum { histogram_side = 48, histogram_bins = histogram_side * histogram_side };

/// From a value between 0 and 1.
FW_FN float histogram_place(float value) { return min(positive_part(value), 1.0f) * (histogram_side - 1); }
FW_FN int nearest_bin(float value) { return (int)floor(histogram_place(value) + 0.5f); }

/// Each group counts its share of every `stride`th voxel along each axis, in a histogram of its own. The counts are
/// whole numbers, so their totals do not depend on the order.
FW_GROUP_KERNEL(count_value_pairs, Index group, int groups, Int3 size, Int3 first, int stride, FW_IN(float) fixed,
                FW_IN(float) warped, FW_IN(float) region, FW_OUT(float) counts) {
  // The last bin is for the voxels that do not count.
  FW_SHARED float histogram[histogram_bins + 1];
  FW_SHARED int bins[FW_LANES];
  const Int3 skipped = (first + stride - 1) / stride * stride - first;
  const Int3 taken = (size - skipped + stride - 1) / stride;
  const int count = taken.x * taken.y * taken.z;
  FW_EACH_LANE {
    for (int bin = lane; bin <= histogram_bins; bin += FW_LANES) histogram[bin] = 0;
  }
  for (int start = (int)group * FW_LANES; start < count; start += groups * FW_LANES) {
    FW_EACH_LANE {
      const int i = min(start + lane, count - 1);
      const Index at =
          voxel_index(size, skipped + ints3(i % taken.x, i / taken.x % taken.y, i / (taken.x * taken.y)) * stride);
      const bool is_counted = start + lane < count && is_in_region(region[at]) && isfinite(fixed[at] + warped[at]);
      bins[lane] = is_counted ? nearest_bin(fixed[at]) * histogram_side + nearest_bin(warped[at]) : histogram_bins;
    }
    sync_lanes();
    FW_EACH_LANE {
      for (int j = 0; lane == 0 && j < FW_LANES; ++j) histogram[bins[j]] += 1;
    }
    sync_lanes();
  }
  FW_EACH_LANE {
    for (int bin = lane; bin < histogram_bins; bin += FW_LANES) counts[(Index)bin * groups + group] += histogram[bin];
  }
}

/// Planes of a table over the fixed value f and the warped one m: the derivative of log p(f | m) by m, the mean of its
/// square for that m, which is Fisher's information, -log p(f | m), and -log p(f).
enum { table_score, table_information, table_surprise, table_prior_surprise, table_planes };

FW_VOXEL_KERNEL(linearise_information, Int3 cell, GridMap map, Cells cells, FW_IN(float) fixed, FW_IN(float) warped,
                FW_IN(float) region, FW_IN(float) table, FW_OUT(CellSums) totals) {
  const CellBox box = cell_box(map, cells, cell);
  CellSums sums = no_sums();
  FW_EACH_VOXEL_OF(box, voxel) {
    const Index at = voxel_index(map.to_size, voxel);
    if (!is_in_region(region[at])) continue;
    const Vec3 g = index_gradient(warped, map.to_size, voxel);
    if (!isfinite(fixed[at] + warped[at] + g.x + g.y + g.z)) continue;
    const Cell bins = cell_at(ints3(histogram_side, histogram_side, 1),
                              vec3(histogram_place(warped[at]), histogram_place(fixed[at]), 0));
    sums.structure_tensor =
        plus_outer_product(sums.structure_tensor, g, table[bins.first + table_information * (Uint32)histogram_bins]);
    sums.descent += g * bilinear(table, bins.first + table_score * (Uint32)histogram_bins, bins);
    sums.cost += bilinear(table, bins.first + table_surprise * (Uint32)histogram_bins, bins);
    sums.cost_if_unrelated += bilinear(table, bins.first + table_prior_surprise * (Uint32)histogram_bins, bins);
  }
  totals[voxel_index(cells.count, cell + map.from_first)] = in_world(sums, map, box.per_voxel);
}

}  // namespace fieldwalk::image
