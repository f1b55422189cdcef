// The two steps of a right-looking Cholesky factorisation by tiles.
#pragma once

#include "image/transform/cholesky.shared.h"

namespace fieldwalk::image {

/// Turns a panel's tiles into those of the factor, from the row `first`. The diagonal's tile needs a launch of its own
/// before the rest. A pivot that is not positive leaves a NaN.
FW_GROUP_KERNEL(factorise_tiles, Index group, Index panel, Index first, FW_OUT(double) tiles) {
  FW_GLOBAL double* own = tiles + tile_start(first + group, panel);
  FW_GLOBAL const double* top = tiles + tile_start(panel, panel);
  for (Index column = 0; column < FW_LANES; ++column) {
    double rest[FW_SLOTS];
    FW_EACH_LANE {
      rest[slot] = own[column * FW_LANES + lane];
    }
    const double diagonal = top[column * FW_LANES + column];
    double square = diagonal;
    for (Index k = 0; k < column; ++k) {
      const double factor = top[k * FW_LANES + column];
      square -= factor * factor;
      FW_EACH_LANE {
        rest[slot] -= own[k * FW_LANES + lane] * factor;
      }
    }
    const double scale = 1 / (first == panel ? sqrt(square) : diagonal);
    sync_lanes();
    FW_EACH_LANE {
      own[column * FW_LANES + lane] = (first == panel && lane == column ? square : rest[slot]) * scale;
    }
    sync_lanes();
  }
}

/// The columns that a group keeps in registers.
enum { updated_columns = 4, updates_per_tile = FW_LANES / updated_columns };

/// Takes a finished panel's products from the tiles to its right, which lie in the `side` rows below its diagonal.
FW_GROUP_KERNEL(update_tiles, Index group, Index panel, Index side, FW_OUT(double) tiles) {
  const Index row = panel + 1 + group / updates_per_tile % side;
  const Index column = panel + 1 + group / updates_per_tile / side;
  if (column > row) return;
  const Index first = group % updates_per_tile * updated_columns;
  FW_GLOBAL double* own = tiles + tile_start(row, column) + first * FW_LANES;
  FW_GLOBAL const double* left = tiles + tile_start(row, panel);
  FW_GLOBAL const double* above = tiles + tile_start(column, panel) + first;
  double sums[updated_columns][FW_SLOTS];
  FW_EACH_LANE {
    FW_UNROLL for (Index i = 0; i < updated_columns; ++i) sums[i][slot] = own[i * FW_LANES + lane];
  }
  FW_UNROLL_ON_GPU for (Index k = 0; k < FW_LANES; ++k) {
    FW_EACH_LANE {
      FW_UNROLL for (int i = 0; i < updated_columns; ++i) sums[i][slot] -=
          left[k * FW_LANES + lane] * above[k * FW_LANES + i];
    }
  }
  FW_EACH_LANE {
    FW_UNROLL for (Index i = 0; i < updated_columns; ++i) own[i * FW_LANES + lane] = sums[i][slot];
  }
}

}  // namespace fieldwalk::image
