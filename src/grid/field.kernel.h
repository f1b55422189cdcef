// Composes and inverts displacement fields, and takes their Jacobian determinants.
#pragma once

#include "grid/deformation.shared.h"

namespace fieldwalk {

FW_VOXEL_KERNEL(compose_fields, Int3 stack, GridMap map, float scale, FW_IN(float) first, FW_IN(float) second,
                FW_OUT(float) composed) {
  Vec3 steps[stacked_voxels];
  load_stack(steps, first, map.from_size, stack);
  FW_UNROLL for (int k = 0; k < stacked_voxels; ++k) {
    const Int3 voxel = in_stack(map.from_size, stack, k);
    const Vec3 step = steps[k] * scale;
    store_vector(composed, map.from_size, voxel,
                 step + sample_vector(second, map.to_size, target_index(map, voxel, step)) * scale);
  }
}

/// `shift` gives the map's own displacement of each voxel.
FW_VOXEL_KERNEL(append_affine, Int3 voxel, GridMap map, AffineFloat shift, AffineFloat affine, FW_OUT(float) field) {
  store_vector(
      field, map.from_size, voxel,
      map_point(shift, to_vec3(voxel + map.from_first)) + map_vector(affine, load_vector(field, map.from_size, voxel)));
}

FW_KERNEL(follow_field, Index item, Affine to_index, Int3 size, FW_IN(float) field, FW_OUT(Vec3d) points) {
  points[item] += vector_in(field, size, to_index, points[item]);
}

FW_KERNEL(scale_values, Index item, float scale, FW_OUT(float) values) { values[item] *= scale; }

/// In voxels.
FW_VOXEL_KERNEL(squared_lengths, Int3 voxel, GridMap map, FW_IN(float) field, FW_OUT(float) squares) {
  const Vec3 step = map_vector(map.world_to_index, load_vector(field, map.from_size, voxel));
  squares[voxel_index(map.from_size, voxel)] = dot(step, step);
}

FW_VOXEL_KERNEL(jacobian_determinants, Int3 voxel, GridMap map, FW_IN(float) field, FW_OUT(float) determinants) {
  determinants[voxel_index(map.from_size, voxel)] =
      volume_change(deformation_at(field, map.from_size, map.world_to_index, voxel));
}

/// The edges to the neighbours before and after a voxel along an axis, once the field has moved them, in voxels.
struct MovedEdges {
  Vec3 before, after;
};

FW_FN MovedEdges moved_edges(FW_IN(float) field, GridMap map, Int3 voxel, Int3 axis) {
  const Int3 size = map.from_size;
  const Vec3 own = load_vector(field, size, voxel);
  const Vec3 before = own - load_vector(field, size, max(voxel - axis, ints3(0, 0, 0)));
  const Vec3 after = load_vector(field, size, min(voxel + axis, size - 1)) - own;
  const MovedEdges edges = {to_vec3(axis) + map_vector(map.world_to_index, before),
                            to_vec3(axis) + map_vector(map.world_to_index, after)};
  return edges;
}

FW_FN float least_volume(MovedEdges edges, Vec3 face) { return min(dot(edges.before, face), dot(edges.after, face)); }

/// The Jacobians at the corners of the cells bound that of central differences, which is their mean.
FW_VOXEL_KERNEL(flag_folds, Int3 voxel, GridMap map, float floor, FW_IN(float) field, FW_OUT(float) flags) {
  const MovedEdges x = moved_edges(field, map, voxel, ints3(1, 0, 0));
  const MovedEdges y = moved_edges(field, map, voxel, ints3(0, 1, 0));
  const MovedEdges z = moved_edges(field, map, voxel, ints3(0, 0, 1));
  const float least = min(min(least_volume(x, cross(y.before, z.before)), least_volume(x, cross(y.before, z.after))),
                          min(least_volume(x, cross(y.after, z.before)), least_volume(x, cross(y.after, z.after))));
  flags[voxel_index(map.from_size, voxel)] = least < floor ? 1.0f : 0.0f;
}

/// A step of diffusion at each flagged voxel, and half of one at its neighbours.
FW_VOXEL_KERNEL(relax_folds, Int3 voxel, Int3 size, FW_IN(float) field, FW_IN(float) flags, FW_OUT(float) relaxed) {
  const Vec3 own = load_vector(field, size, voxel);
  float flagged = flags[voxel_index(size, voxel)];
  Vec3 pull = vec3(0, 0, 0);
  FW_UNROLL for (int face = 0; face < 6; ++face) {
    const Int3 step = ints3(face / 2 == 0, face / 2 == 1, face / 2 == 2) * (face % 2 * 2 - 1);
    const Int3 other = min(max(voxel + step, ints3(0, 0, 0)), size - 1);
    flagged = max(flagged, 0.5f * flags[voxel_index(size, other)]);
    pull += load_vector(field, size, other) - own;
  }
  store_vector(relaxed, size, voxel, own + pull * (flagged / 8));
}

/// Solves v + field(y + v) = 0 by Newton's method, from the guess in `inverse`. A step that makes things worse is
/// halved.
FW_VOXEL_KERNEL(invert_field, Int3 voxel, GridMap map, float tolerance, FW_IN(float) field, FW_OUT(float) inverse) {
  Vec3 best = load_vector(inverse, map.from_size, voxel);
  Vec3 step = vec3(0, 0, 0);
  float min_error = INFINITY;
  for (int iteration = 0; iteration < 40; ++iteration) {
    const Vec3 index = target_index(map, voxel, best + step);
    const Vec3 miss = best + step + sample_vector(field, map.to_size, index);
    if (dot(miss, miss) >= min_error) {
      step *= 0.5f;
      continue;
    }
    best += step;
    min_error = dot(miss, miss);
    if (min_error < tolerance * tolerance) break;
    // Outside its grid the field is constant along the axes that were left.
    const Vec3 excess = index - clamp_index(map.to_size, index);
    AffineFloat to_index = map.world_to_index;
    to_index.x *= excess.x == 0 ? 1.0f : 0.0f;
    to_index.y *= excess.y == 0 ? 1.0f : 0.0f;
    to_index.z *= excess.z == 0 ? 1.0f : 0.0f;
    const AffineFloat rows = deformation_at(field, map.to_size, to_index, nearest_voxel(map.to_size, index));
    const Vec3 by_cramer =
        cross(rows.y, rows.z) * miss.x + cross(rows.z, rows.x) * miss.y + cross(rows.x, rows.y) * miss.z;
    step = volume_change(rows) > 1e-3f ? -by_cramer / volume_change(rows) : -miss;
  }
  store_vector(inverse, map.from_size, voxel, best);
}

}  // namespace fieldwalk
