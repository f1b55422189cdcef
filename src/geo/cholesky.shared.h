// Each lane factors a matrix of its own, and the lanes' elements lie side by side in memory.
//
// Rows come in panels of four, so that an element that is read serves four of them. A matrix of n rows, n a multiple of
// four, is followed by one panel of right-hand sides b. Factoring A = L L' turns each b into L^-1 b on the way.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::geo {

enum { panel_rows = 4 };

/// Where lane 0's element lies. The next column is `panel_rows * FW_LANES` further on.
FW_FN Index element_at(int row, int column) {
  const Index panel = row / panel_rows;
  return ((panel * (panel + 1) / 2 * panel_rows + column) * panel_rows + row % panel_rows) * FW_LANES;
}

FW_FN int whole_panels(int rows) { return (int)ceil_div(rows, panel_rows) * panel_rows; }
FW_FN Index system_size(int n) { return element_at(n, n); }

/// Leaves the reciprocals of L's diagonal in its place. A row whose pivot is under `least_pivot` adds nothing to the
/// rows before it, and gets no weight.
FW_FN void factor_system(FW_OUT(double) matrix, int n, double least_pivot) {
  for (int top = 0; top <= n; top += panel_rows) {
    for (int column = 0; column < min(n, top + panel_rows); ++column) {
      const Index entries = element_at(top, column);
      const Index diagonal = element_at(column, column);
      double rest[panel_rows][FW_SLOTS];
      FW_EACH_LANE {
        FW_UNROLL for (int r = 0; r < panel_rows; ++r) rest[r][slot] = matrix[entries + (Index)r * FW_LANES + lane];
      }
      const Index panel = element_at(top, 0);
      const Index above = element_at(column, 0);
      for (Index k = 0; k < entries - panel; k += panel_rows * FW_LANES) {
        FW_EACH_LANE {
          const double factor = matrix[above + k + lane];
          FW_UNROLL for (int r = 0; r < panel_rows; ++r) rest[r][slot] -=
              matrix[panel + k + (Index)r * FW_LANES + lane] * factor;
        }
      }
      if (column >= top) {
        FW_EACH_LANE {
          double pivot = 0;
          FW_UNROLL for (int r = 0; r < panel_rows; ++r) pivot = top + r == column ? rest[r][slot] : pivot;
          matrix[diagonal + lane] = pivot > least_pivot ? 1 / sqrt(max(pivot, least_pivot)) : 0.0;
        }
      }
      FW_UNROLL for (int r = 0; r < panel_rows; ++r) {
        if (top + r <= column) continue;
        FW_EACH_LANE {
          matrix[entries + (Index)r * FW_LANES + lane] = rest[r][slot] * matrix[diagonal + lane];
        }
      }
    }
  }
}

/// Turns the factored right-hand side in `row` into A^-1 b.
FW_FN void substitute_back(FW_OUT(double) matrix, int n, int row) {
  for (int i = n - 1; i >= 0; --i) {
    double unknown[FW_SLOTS];
    FW_EACH_LANE {
      unknown[slot] = matrix[element_at(row, i) + lane] * matrix[element_at(i, i) + lane];
      matrix[element_at(row, i) + lane] = unknown[slot];
    }
    for (int j = 0; j < i; ++j) {
      FW_EACH_LANE {
        matrix[element_at(row, j) + lane] -= matrix[element_at(i, j) + lane] * unknown[slot];
      }
    }
  }
}

}  // namespace fieldwalk::geo
