// The equations of a thin-plate spline, in the terms of spline_fit.cpp. Its matrices have `count` rows, and are stored
// by columns.
#pragma once

#include "image/transform/cholesky.shared.h"

namespace fieldwalk::image {

enum { affine_terms = 4 };

/// An element of K. The bending energy goes as -r.
FW_FN double spline_kernel(FW_IN(double) points, Index count, double smoothing, Index i, Index j) {
  const Vec3d offset = vec3d(points[i] - points[j], points[count + i] - points[count + j],
                             points[2 * count + i] - points[2 * count + j]);
  return i == j ? smoothing : -length(offset);
}

/// K Q.
FW_KERNEL(multiply_by_spline_kernel, Index item, Index count, double smoothing, FW_IN(double) points,
          FW_IN(double) basis, FW_OUT(double) products) {
  double sums[affine_terms] = {0, 0, 0, 0};
  for (Index j = 0; j < count; ++j) {
    const double element = spline_kernel(points, count, smoothing, item, j);
    FW_UNROLL for (int term = 0; term < affine_terms; ++term) sums[term] += element * basis[term * count + j];
  }
  FW_UNROLL for (int term = 0; term < affine_terms; ++term) products[term * count + item] = sums[term];
}

/// An element of K - Q B' - B Q', padded with the identity.
FW_FN double spline_system_at(FW_IN(double) points, FW_IN(double) basis,
                              FW_IN(double) correction, Index count, double smoothing, Index i,
                              Index j) {
  if (i >= count || j >= count) return i == j ? 1 : 0;
  double element = spline_kernel(points, count, smoothing, i, j);
  FW_UNROLL for (Index at = 0; at < affine_terms; ++at) element -=
      basis[at * count + i] * correction[at * count + j] + correction[at * count + i] * basis[at * count + j];
  return element;
}

/// An item is an element of a tile.
FW_KERNEL(fill_spline_system, Index item, Index count, double smoothing, FW_IN(double) points, FW_IN(double) basis,
          FW_IN(double) correction, FW_IN(double) displacements, FW_OUT(double) tiles) {
  const int panels = (int)ceil_div(count, FW_LANES);
  const Index row = (int)(item / tile_elements) / panels;
  const Index column = (int)(item / tile_elements) % panels;
  if (column > row) return;
  const Index lane = item % FW_LANES;
  const Index j = column * FW_LANES + item / FW_LANES % FW_LANES;
  FW_OUT(double) own = tiles + tile_start(row, column) + item % tile_elements;
  if (row < panels) {
    *own = spline_system_at(points, basis, correction, count, smoothing, row * FW_LANES + lane, j);
  } else {
    *own = lane < right_sides && j < count ? displacements[lane * count + j] : 0;
  }
}

}  // namespace fieldwalk::image
