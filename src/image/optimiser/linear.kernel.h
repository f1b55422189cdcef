// The normal equations for the twelve parameters of an affine displacement, from those of the cells.
#pragma once

#include "image/metric/least_squares.shared.h"

namespace fieldwalk::image {

/// A cell's place is q = (1, x, y, z). Each of the 16 products of two of those has the structure tensor's 6 terms, then
/// each of the 4 has the descent's 3, and the two costs come last.
enum { tensor_terms = 16 * 6, descent_terms = 4 * 3, linear_terms = tensor_terms + descent_terms + 2 };

FW_FN float place_term(Vec3 place, int term) {
  if (term < 2) return term == 0 ? 1.0f : place.x;
  return term == 2 ? place.y : place.z;
}

/// An item sums one row of cells along x, for one product. `rows` has a row for each term.
FW_KERNEL(sum_linear_terms, Index item, Int3 size, AffineFloat to_place, FW_IN(CellSums) cells, FW_OUT(float) rows) {
  const int product = (int)(item % 16);
  const int line = (int)(item / 16);
  CellSums total = no_sums();
  for (int x = 0; x < size.x; ++x) {
    const CellSums cell = cells[(Index)line * size.x + x];
    const Vec3 place = map_point(to_place, to_vec3(ints3(x, line % size.y, line / size.y)));
    total = plus_scaled(total, cell, place_term(place, product / 4) * place_term(place, product % 4));
  }
  const Index lines = (Index)size.y * size.z;
  const Int3 row = ints3((int)lines, 1, 1);
  const Int3 at = ints3(line, 0, 0);
  store_vector(rows + lines * 6 * product, row, at, total.structure_tensor.squares);
  store_vector(rows + (6 * product + 3) * lines, row, at, total.structure_tensor.products);
  if (product < 4) store_vector(rows + (tensor_terms + 3 * product) * lines, row, at, total.descent);
  if (product == 0) {
    rows[(linear_terms - 2) * lines + line] = total.cost;
    rows[(linear_terms - 1) * lines + line] = total.cost_if_unrelated;
  }
}

}  // namespace fieldwalk::image
