// The cost and the normal equations of squared differences, summed over channels.
#pragma once

#include "image/metric/least_squares.shared.h"

namespace fieldwalk::image {

FW_VOXEL_KERNEL(add_channel, Int3 cell, GridMap map, Cells cells, FW_IN(float) fixed, FW_IN(float) warped,
                FW_IN(float) region,
                float weight, FW_OUT(CellSums) totals) {
  const Index at = voxel_index(cells.count, cell + map.from_first);
  totals[at] = plus_scaled(totals[at], sum_cell(map, cells, cell, fixed, warped, region), weight);
}

FW_KERNEL(list_costs, Index item, Index count, FW_IN(CellSums) sums, FW_OUT(float) rows) {
  rows[item] = sums[item].cost;
  rows[count + item] = sums[item].cost_if_unrelated;
}

}  // namespace fieldwalk::image
