// Batched Cholesky factorisation. Each lane factors a matrix of its own, and the lanes' elements lie side by side in
// memory.
//
// Rows come in panels of four, and are worked in squares, so that an element that is read serves four others. A matrix
// of n rows, n a multiple of four, is followed by panels of right-hand sides b. Factoring A = L L' turns each b into
// L^-1 b on the way.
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

/// Four rows by four columns, for each lane.
struct Square {
  double at[panel_rows][panel_rows][FW_SLOTS];
};

#define FW_EACH_OF_PANEL(index) FW_UNROLL for (int index = 0; (index) < panel_rows; ++(index))

FW_FN double square_element(FW_IN(double) square, int row, int column, int lane) {
  return square[(column * panel_rows + row) * FW_LANES + lane];
}

FW_FN void load_square(Square* own, FW_IN(double) square) {
  FW_EACH_LANE {
    FW_EACH_OF_PANEL(r) FW_EACH_OF_PANEL(c) own->at[r][c][slot] = square_element(square, r, c, lane);
  }
}

FW_FN void store_square(const Square* own, FW_OUT(double) square) {
  FW_EACH_LANE {
    FW_EACH_OF_PANEL(r) FW_EACH_OF_PANEL(c) square[(c * panel_rows + r) * FW_LANES + lane] = own->at[r][c][slot];
  }
}

/// What is left of a square once the columns before it have been eliminated.
FW_FN void reduce_square(Square* rest, FW_IN(double) matrix, int top, int left) {
  load_square(rest, matrix + element_at(top, left));
  for (int first = 0; first < left; first += panel_rows) {
    FW_IN(double) own = matrix + element_at(top, first);
    FW_IN(double) above = matrix + element_at(left, first);
    FW_EACH_LANE {
      FW_EACH_OF_PANEL(k) FW_EACH_OF_PANEL(r) FW_EACH_OF_PANEL(c) {
        rest->at[r][c][slot] -= square_element(own, r, k, lane) * square_element(above, c, k, lane);
      }
    }
  }
}

FW_FN void divide_square(Square* rest, FW_IN(double) diagonal) {
  FW_EACH_LANE {
    FW_EACH_OF_PANEL(c) FW_EACH_OF_PANEL(r) {
      FW_UNROLL for (int k = 0; k < c; ++k) rest->at[r][c][slot] -=
          rest->at[r][k][slot] * square_element(diagonal, c, k, lane);
      rest->at[r][c][slot] *= square_element(diagonal, c, c, lane);
    }
  }
}

FW_FN void factor_square(Square* rest, double min_pivot) {
  FW_EACH_LANE {
    FW_EACH_OF_PANEL(c) {
      FW_UNROLL for (int r = c; r < panel_rows; ++r) {
        FW_UNROLL for (int k = 0; k < c; ++k) rest->at[r][c][slot] -= rest->at[r][k][slot] * rest->at[c][k][slot];
      }
      const double pivot = rest->at[c][c][slot];
      const double reciprocal = 1 / sqrt(max(pivot, min_pivot));
      rest->at[c][c][slot] = pivot > min_pivot ? reciprocal : 0.0;
      FW_UNROLL for (int r = c + 1; r < panel_rows; ++r) rest->at[r][c][slot] *= rest->at[c][c][slot];
    }
  }
}

/// Factors the panel from row `top`, once those above it are done. It leaves the reciprocals of L's diagonal in its
/// place. A row whose pivot is under `min_pivot` adds nothing to the rows before it, and gets no weight.
FW_FN void factor_panel(FW_OUT(double) matrix, int n, int top, double min_pivot) {
  for (int left = 0; left <= top && left < n; left += panel_rows) {
    Square rest;
    reduce_square(&rest, matrix, top, left);
    if (left < top) divide_square(&rest, matrix + element_at(left, left));
    if (left == top) factor_square(&rest, min_pivot);
    store_square(&rest, matrix + element_at(top, left));
  }
}

/// What is left of a square of right-hand sides once the unknowns after it are known.
FW_FN void reduce_square_back(Square* rest, FW_IN(double) matrix, int n, int top, int left) {
  load_square(rest, matrix + element_at(top, left));
  for (int first = left + panel_rows; first < n; first += panel_rows) {
    FW_IN(double) known = matrix + element_at(top, first);
    FW_IN(double) below = matrix + element_at(first, left);
    FW_EACH_LANE {
      FW_EACH_OF_PANEL(k) FW_EACH_OF_PANEL(r) FW_EACH_OF_PANEL(c) {
        rest->at[r][c][slot] -= square_element(known, r, k, lane) * square_element(below, k, c, lane);
      }
    }
  }
}

FW_FN void divide_square_back(Square* rest, FW_IN(double) diagonal) {
  FW_EACH_LANE {
    FW_UNROLL for (int c = panel_rows - 1; c >= 0; --c) FW_EACH_OF_PANEL(r) {
      FW_UNROLL for (int k = c + 1; k < panel_rows; ++k) rest->at[r][c][slot] -=
          rest->at[r][k][slot] * square_element(diagonal, k, c, lane);
      rest->at[r][c][slot] *= square_element(diagonal, c, c, lane);
    }
  }
}

/// Turns each factored right-hand side in the panel from row `top` into A^-1 b.
FW_FN void substitute_back(FW_OUT(double) matrix, int n, int top) {
  for (int left = n - panel_rows; left >= 0; left -= panel_rows) {
    Square rest;
    reduce_square_back(&rest, matrix, n, top, left);
    divide_square_back(&rest, matrix + element_at(left, left));
    store_square(&rest, matrix + element_at(top, left));
  }
}

}  // namespace fieldwalk::geo
