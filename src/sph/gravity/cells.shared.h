// A cell is a node of a few leaves, which walks before they do. What is distant from it goes into one series for them
// all, and they begin at the nodes that it leaves. So this is a dual-tree walk (Dehnen 2002) of two levels.
#pragma once

#include "sph/gravity/far_field.shared.h"

namespace fieldwalk::sph {

/// A leaf's cell, and the place of that cell's record.
struct CellLink {
  int node, first_point;
};

/// A record is the count of nodes that are left, the series, and those nodes. Its length goes with the cell's points.
/// Where the nodes do not fit, the count is 0, and the leaves walk from the root.
enum { record_words_per_point = 3, record_series = 1, record_nodes = record_series + (int)expansion_rows };

FW_FN Index record_of(CellLink cell) { return (Index)cell.first_point * record_words_per_point; }

/// Fills a list of ranges up to a batch, from the last of `left` nodes. Returns its new size.
FW_FN int list_left_nodes(FW_LOCAL NodeRange* ranges, int size, FW_IN(int) record, int* left) {
  const int count = min(*left, FW_LANES - size);
  if (count <= 0) return size;
  *left -= count;
  FW_EACH_LANE_IN(first_lanes(count)) {
    const NodeRange alone = {record[record_nodes + *left + lane], record[record_nodes + *left + lane]};
    ranges[size + lane] = alone;
  }
  return size + count;
}

/// As `sum_expansion` leaves it.
FW_FN void load_series(FW_LOCAL Expansion* sums, FW_IN(int) record) {
  sync_lanes();
  FW_EACH_LANE {
    for (int row = lane; row < expansion_rows; row += FW_LANES)
      sums->rows[row][0] = float_of_bits(record[record_series + row]);
  }
  sync_lanes();
}

}  // namespace fieldwalk::sph
