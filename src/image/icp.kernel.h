#pragma once

#include "compute/dialect.h"

namespace fieldwalk::image {

/// Seven terms of a pair: 1, the point it comes from, and the point it goes to.
enum { pair_terms = 7, product_rows = 4 * pair_terms };

/// Rows of `count`: each of a pair's first four terms times each of its seven. Their sums are the normal equations.
FW_KERNEL(list_products, Index item, Index count, FW_IN(Vec3d) from, FW_IN(Vec3d) to, FW_OUT(double) rows) {
  const double terms[pair_terms] = {1, from[item].x, from[item].y, from[item].z, to[item].x, to[item].y, to[item].z};
  FW_UNROLL for (int i = 0; i < 4; ++i) {
    FW_UNROLL for (int j = 0; j < pair_terms; ++j) rows[(i * pair_terms + j) * count + item] = terms[i] * terms[j];
  }
}

}  // namespace fieldwalk::image
