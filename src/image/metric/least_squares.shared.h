// The normal equations for a small displacement of one volume onto another over a cell of voxels, as in Lucas and
// Kanade (1981).
#pragma once

#include "base/symmetric.shared.h"
#include "grid/sample.shared.h"

namespace fieldwalk::image {

/// Cells that cover a grid of voxels.
struct Cells {
  Int3 count, voxels;
};

FW_FN Int3 first_voxel_of(Cells cells, Int3 cell) { return (cell * cells.voxels + cells.count / 2) / cells.count; }

/// The voxels of a cell, counted within a tile.
struct CellBox {
  Int3 first, end;
  float per_voxel;
};

FW_FN CellBox cell_box(GridMap map, Cells cells, Int3 cell) {
  const Int3 first = first_voxel_of(cells, cell + map.from_first) - truncated(map.to_first);
  const Int3 end = first_voxel_of(cells, cell + map.from_first + 1) - truncated(map.to_first);
  const CellBox box = {first, end, 1.0f / (float)voxel_count(end - first)};
  return box;
}

#define FW_EACH_VOXEL_OF(box, voxel)                                \
  for (Int3 voxel = (box).first; voxel.z < (box).end.z; ++voxel.z)  \
    for (voxel.y = (box).first.y; voxel.y < (box).end.y; ++voxel.y) \
      for (voxel.x = (box).first.x; voxel.x < (box).end.x; ++voxel.x)

/// A region is a blurred mask, so this takes in a rim of about a voxel, where the mask's own edge lies.
FW_FN bool is_in_region(float region) { return region >= 0.3f; }

/// Means over a cell's voxels. The displacement d that solves structure_tensor d = descent lowers the cost most.
struct CellSums {
  SymmetricMatrix structure_tensor;  ///< The gradient times its transpose.
  Vec3 descent;                      ///< The gradient times the residual.
  float cost;
  float cost_if_unrelated;
};

FW_FN CellSums no_sums() {
  const Vec3 zero = vec3(0, 0, 0);
  const CellSums sums = {{zero, zero}, zero, 0, 0};
  return sums;
}

FW_FN CellSums plus_scaled(CellSums sums, CellSums other, float weight) {
  sums.structure_tensor.squares += other.structure_tensor.squares * weight;
  sums.structure_tensor.products += other.structure_tensor.products * weight;
  sums.descent += other.descent * weight;
  sums.cost += other.cost * weight;
  sums.cost_if_unrelated += other.cost_if_unrelated * weight;
  return sums;
}

FW_FN SymmetricMatrix outer_product(Vec3 g) {
  const SymmetricMatrix product = {g * g, vec3(g.y * g.z, g.z * g.x, g.x * g.y)};
  return product;
}

FW_FN SymmetricMatrix plus_outer_product(SymmetricMatrix t, Vec3 g, float weight) {
  const SymmetricMatrix sum = {t.squares + outer_product(g).squares * weight,
                               t.products + outer_product(g).products * weight};
  return sum;
}

/// M t M', for the matrix M with these rows.
FW_FN SymmetricMatrix transformed(SymmetricMatrix t, AffineFloat rows) {
  const Vec3 x = symmetric_times(t, rows.x);
  const Vec3 y = symmetric_times(t, rows.y);
  const Vec3 z = symmetric_times(t, rows.z);
  const SymmetricMatrix result = {vec3(dot(rows.x, x), dot(rows.y, y), dot(rows.z, z)),
                                  vec3(dot(rows.y, z), dot(rows.z, x), dot(rows.x, y))};
  return result;
}

/// From sums with gradients along the voxels' axes to means with gradients in the world.
FW_FN CellSums in_world(CellSums sums, GridMap map, float per_voxel) {
  const AffineFloat to_index = map.world_to_index;
  const AffineFloat rows = {vec3(to_index.x.x, to_index.y.x, to_index.z.x),
                            vec3(to_index.x.y, to_index.y.y, to_index.z.y),
                            vec3(to_index.x.z, to_index.y.z, to_index.z.z), vec3(0, 0, 0)};
  sums.structure_tensor = transformed(sums.structure_tensor, rows);
  sums.descent = map_vector(rows, sums.descent);
  return plus_scaled(no_sums(), sums, per_voxel);
}

/// For the squared difference of two volumes. Voxels outside `region`, or NaN, count as 0. The normal equations have
/// Cauchy's robust weight, since a large residual is more likely a change in the tissue than a displacement.
FW_FN CellSums sum_cell(GridMap map, Cells cells, Int3 cell, FW_IN(float) fixed, FW_IN(float) warped,
                        FW_IN(float) region) {
  const Int3 size = map.to_size;
  const CellBox box = cell_box(map, cells, cell);
  CellSums sums = no_sums();
  FW_EACH_VOXEL_OF(box, voxel) {
    const Index at = voxel_index(size, voxel);
    if (!is_in_region(region[at])) continue;
    const float difference = fixed[at] - warped[at];
    const Vec3 g = (index_gradient(fixed, size, voxel) + index_gradient(warped, size, voxel)) * 0.5f;
    if (!isfinite(difference + g.x + g.y + g.z)) continue;
    const float weight = 1 / (1 + difference * difference);
    sums.structure_tensor = plus_outer_product(sums.structure_tensor, g, weight);
    sums.descent += g * (difference * weight);
    sums.cost += difference * difference;
    sums.cost_if_unrelated += fixed[at] * fixed[at] + warped[at] * warped[at];
  }
  return in_world(sums, map, box.per_voxel);
}

}  // namespace fieldwalk::image
