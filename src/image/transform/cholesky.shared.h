// The layout of a symmetric system for Cholesky's method: the square tiles of its lower triangle, row after row, each
// stored by columns. A lane takes a row of a tile. One more row of tiles holds the right sides, transposed.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk::image {

enum { tile_elements = FW_LANES * FW_LANES, right_sides = 3 };

FW_FN Index tile_start(Index row, Index column) { return (row * (row + 1) / 2 + column) * tile_elements; }

}  // namespace fieldwalk::image
