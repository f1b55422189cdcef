// Sums over cells by a group, which takes a strip of cells along x. Each lane sums a column of voxels, so the lanes
// read along rows, and then some lanes each add up the columns of a cell.
#pragma once

#include "compute/lanes.shared.h"
#include "image/metric/least_squares.shared.h"

namespace fieldwalk::image {

/// A cell is a few voxels wide, so this is never 0.
FW_FN int cells_per_strip(Cells cells) { return (int)((Index)FW_LANES * cells.count.x / cells.voxels.x); }

FW_FN Index strips_in_row(GridMap map, Cells cells) { return ceil_div(map.from_size.x, cells_per_strip(cells)); }

struct Strip {
  Index own;        ///< The place of its first cell among all.
  Int3 cell;        ///< That cell, within the tile.
  int count;        ///< Of its cells.
  Int3 first, end;  ///< Of the lanes' voxels. Along x they may pass the cells, to give each lane one.
};

FW_FN Strip strip_of(GridMap map, Cells cells, Index group) {
  const int row = (int)(group / strips_in_row(map, cells));
  Strip strip;
  strip.cell = ints3((int)(group % strips_in_row(map, cells)) * cells_per_strip(cells), row % map.from_size.y,
                     row / map.from_size.y);
  strip.own = voxel_index(cells.count, strip.cell + map.from_first);
  strip.count = min(cells_per_strip(cells), map.from_size.x - strip.cell.x);
  const CellBox box = cell_box(map, cells, strip.cell);
  strip.first = ints3(max(min(box.first.x, map.to_size.x - FW_LANES), 0), box.first.y, box.first.z);
  strip.end = ints3(min(strip.first.x + FW_LANES, map.to_size.x), box.end.y, box.end.z);
  return strip;
}

/// The lane at which a cell of the strip starts.
FW_FN int first_column(GridMap map, Cells cells, Strip strip, int cell) {
  return first_voxel_of(cells, strip.cell + map.from_first + ints3(cell, 0, 0)).x - (int)map.to_first.x - strip.first.x;
}

#define FW_EACH_ROW_OF(strip, start)                                   \
  for (Int3 start = (strip).first; start.z < (strip).end.z; ++start.z) \
    for (start.y = (strip).first.y; start.y < (strip).end.y; ++start.y)

FW_FN bool meets_region(FW_LOCAL Votes* votes, Int3 size, Strip strip, FW_IN(float) region) {
  int is_in[FW_SLOTS];
  FW_EACH_LANE {
    is_in[slot] = 0;
  }
  FW_EACH_ROW_OF(strip, start) {
    FW_IN(float) row = region + voxel_index(size, start);
    FW_LANES_BELOW(strip.end.x - start.x) is_in[slot] |= is_in_region(row[lane]) ? 1 : 0;
  }
  return ballot(votes, is_in) != 0;
}

FW_FN void clear_columns(FW_LOCAL float* columns, int rows) {
  FW_EACH_LANE {
    FW_UNROLL for (int row = 0; row < rows; ++row) columns[row * FW_LANES + lane] = 0;
  }
}

/// Adds up the `rows` quantities of a cell's columns, which `columns` holds as a row for each. Returns 1 over the count
/// of its voxels.
FW_FN float add_columns(GridMap map, Cells cells, Strip strip, int cell, int rows, FW_LOCAL const float* columns,
                        float* sums) {
  const int first = first_column(map, cells, strip, cell);
  const int end = first_column(map, cells, strip, cell + 1);
  FW_UNROLL for (int row = 0; row < rows; ++row) sums[row] = 0;
  for (int column = first; column < end; ++column) {
    FW_UNROLL for (int row = 0; row < rows; ++row) sums[row] += columns[row * FW_LANES + column];
  }
  return 1.0f / (float)((end - first) * (strip.end.y - strip.first.y) * (strip.end.z - strip.first.z));
}

}  // namespace fieldwalk::image
