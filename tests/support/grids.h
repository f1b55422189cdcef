#pragma once

#include "grid/tabulate.h"

namespace fieldwalk {

/// A rotated grid around `centre`. A negative spacing mirrors it.
inline Grid oblique_grid(Int3 size, Vec3d spacing, Vec3d centre = {}) {
  const Matrix3 axes = Matrix3{{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}} * diagonal(spacing);
  return {size, {axes, centre - multiply(axes, to_vec3d(size - 1) / 2.0)}};
}

inline Grid upright_grid(Int3 size, double spacing) {
  return {size, {diagonal({spacing, spacing, spacing}), to_vec3d(size - 1) * (-spacing / 2)}};
}

/// The largest distance between a field and a function, at the voxels within `radius` of the grid's centre.
template <class Function>
double largest_error(const HostField& field, const Function& expected, double radius = INFINITY) {
  double largest = 0;
  for (Index i = 0; i < field.grid.voxels(); ++i) {
    const Vec3d position = field.grid.position(field.grid.voxel(i));
    const double error = length(vector_at(field, position) - expected(position));
    if (length(position - field.grid.centre()) <= radius && !(error <= largest)) largest = error;
  }
  return largest;
}

}  // namespace fieldwalk
