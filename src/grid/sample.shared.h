// Reading volumes and fields, at voxels and between them. Past the outer centres, the border's values go on.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk {

FW_FN Index voxel_count(Int3 size) { return (Index)size.x * size.y * size.z; }

/// A plane has under 2^31 voxels, so one widening multiplication serves.
FW_FN Index voxel_index(Int3 size, Int3 voxel) {
  const int plane = size.x * size.y;
  const int in_plane = voxel.y * size.x + voxel.x;
  return (Index)voxel.z * plane + in_plane;
}

FW_FN Vec3 load_vector(FW_IN(float) field, Int3 size, Int3 voxel) {
  const Index at = voxel_index(size, voxel);
  return vec3(field[at], field[at + voxel_count(size)], field[at + 2 * voxel_count(size)]);
}

FW_FN void store_vector(FW_OUT(float) field, Int3 size, Int3 voxel, Vec3 value) {
  const Index at = voxel_index(size, voxel);
  field[at] = value.x;
  field[at + voxel_count(size)] = value.y;
  field[at + 2 * voxel_count(size)] = value.z;
}

/// A choice by components, since GCC does not vectorise a loop that copies a struct.
FW_FN Vec3 either(bool is_first, Vec3 first, Vec3 second) {
  return vec3(is_first ? first.x : second.x, is_first ? first.y : second.y, is_first ? first.z : second.z);
}

/// A thread that takes a stack of voxels along z has more loads in flight, and shares their set-up.
enum { stacked_voxels = 4 };

FW_FN Int3 stacks_in(Int3 size) { return ints3(size.x, size.y, (size.z + stacked_voxels - 1) / stacked_voxels); }

/// The last stack repeats the top voxel.
FW_FN Int3 in_stack(Int3 size, Int3 stack, int k) {
  return ints3(stack.x, stack.y, min(stacked_voxels * stack.z + k, size.z - 1));
}

FW_FN void load_stack(Vec3* vectors, FW_IN(float) field, Int3 size, Int3 stack) {
  FW_UNROLL for (int k = 0; k < stacked_voxels; ++k) vectors[k] = load_vector(field, size, in_stack(size, stack, k));
}

/// Leads from a voxel of one grid and a displacement in world coordinates to an index into another grid. A kernel sees
/// a box of each, with these sizes and first voxels. Whole numbers shift it, so the box changes no bit of a result.
struct GridMap {
  AffineFloat voxel_to_index, world_to_index;
  Int3 from_size, to_size, from_first;
  Vec3 to_first;
};

FW_FN float plus_dot(float sum, Vec3 a, Vec3 b) { return sum + a.x * b.x + a.y * b.y + a.z * b.z; }

FW_FN Vec3 target_index(GridMap map, Int3 voxel, Vec3 displacement) {
  const Vec3 start = map_point(map.voxel_to_index, to_vec3(voxel + map.from_first));
  const AffineFloat rows = map.world_to_index;
  return vec3(plus_dot(start.x, rows.x, displacement), plus_dot(start.y, rows.y, displacement),
              plus_dot(start.z, rows.z, displacement)) -
         map.to_first;
}

/// A grid reaches half a voxel past its outer centres.
FW_FN bool is_inside(Int3 size, Vec3 index) {
  const Vec3 end = to_vec3(size) - 0.5f;
  return (index.x >= -0.5f) & (index.y >= -0.5f) & (index.z >= -0.5f) & (index.x < end.x) & (index.y < end.y) &
         (index.z < end.z);
}

/// Turns a NaN into 0, which OpenCL's `max` need not do, so that no index leads outside the grid.
FW_FN float positive_part(float x) { return x > 0 ? x : 0.0f; }

FW_FN Vec3 clamp_index(Int3 size, Vec3 index) {
  return min(to_vec3(size - 1), vec3(positive_part(index.x), positive_part(index.y), positive_part(index.z)));
}

FW_FN Int3 truncated(Vec3 index) { return ints3((int)index.x, (int)index.y, (int)index.z); }
FW_FN Int3 nearest_voxel(Int3 size, Vec3 index) { return truncated(clamp_index(size, index + 0.5f)); }

/// The eight voxels around an index. Their offsets have 32 bits, which shortens a GPU's sums and lets a CPU's loop
/// vectorise. So there may be at most 2^32 voxels, which `in_tiles` sees to.
struct Cell {
  Vec3 fraction;
  Uint32 first, step_x, step_y, step_z;
};

FW_FN Cell cell_at(Int3 size, Vec3 index) {
  index = clamp_index(size, index);
  const Int3 corner = min(truncated(index), size - 1);
  const Uint32 row = (Uint32)size.x;
  const Uint32 plane = row * (Uint32)size.y;
  const Cell cell = {index - to_vec3(corner), (Uint32)corner.z * plane + (Uint32)corner.y * row + (Uint32)corner.x,
                     corner.x + 1 < size.x ? 1U : 0U, corner.y + 1 < size.y ? row : 0U,
                     corner.z + 1 < size.z ? plane : 0U};
  return cell;
}

FW_FN float blend(float from, float to, float fraction) { return from + fraction * (to - from); }

FW_FN float along_row(FW_IN(float) values, Uint32 first, Cell cell) {
  return blend(values[first], values[first + cell.step_x], cell.fraction.x);
}

FW_FN float bilinear(FW_IN(float) values, Uint32 first, Cell cell) {
  return blend(along_row(values, first, cell), along_row(values, first + cell.step_y, cell), cell.fraction.y);
}

FW_FN float trilinear(FW_IN(float) values, Cell cell) {
  return blend(bilinear(values, cell.first, cell), bilinear(values, cell.first + cell.step_z, cell), cell.fraction.z);
}

FW_FN float sample_linear(FW_IN(float) values, Int3 size, Vec3 index) { return trilinear(values, cell_at(size, index)); }

FW_FN Vec3 sample_vector(FW_IN(float) field, Int3 size, Vec3 index) {
  const Cell cell = cell_at(size, index);
  return vec3(trilinear(field, cell), trilinear(field + voxel_count(size), cell),
              trilinear(field + 2 * voxel_count(size), cell));
}

/// For a volume of any size.
FW_FN float sample_whole(FW_IN(float) values, Int3 size, Vec3 index) {
  const int plane = min(truncated(clamp_index(size, index)).z, size.z - 1);
  return sample_linear(values + voxel_index(size, ints3(0, 0, plane)), ints3(size.x, size.y, min(size.z - plane, 2)),
                       index - vec3(0, 0, (float)plane));
}

FW_FN Vec3d vector_in(FW_IN(float) field, Int3 size, Affine to_index, Vec3d position) {
  const Vec3 index = to_vec3(apply(to_index, position));
  return vec3d(sample_whole(field, size, index), sample_whole(field + voxel_count(size), size, index),
               sample_whole(field + 2 * voxel_count(size), size, index));
}

/// The values on either side of a voxel along each axis, or at the border its own.
struct NeighbourValues {
  Vec3 before, after;
};

/// Along x the load is conditional, and along y and z the offset is. So a CPU's loop over a row vectorises.
FW_FN NeighbourValues neighbours_of(FW_IN(float) values, Int3 size, Int3 voxel) {
  const Index at = voxel_index(size, voxel);
  const Index row = size.x;
  const Index plane = row * size.y;
  const Int3 back = min(voxel, ints3(1, 1, 1));
  const Int3 ahead = min(size - 1 - voxel, ints3(1, 1, 1));
  const float own = values[at];
  const NeighbourValues around = {
      vec3(back.x > 0 ? values[at - 1] : own, values[at - back.y * row], values[at - back.z * plane]),
      vec3(ahead.x > 0 ? values[at + 1] : own, values[at + ahead.y * row], values[at + ahead.z * plane])};
  return around;
}

/// The change from voxel to voxel along each axis, by central differences, and one-sided ones at the border.
FW_FN Vec3 index_gradient(FW_IN(float) values, Int3 size, Int3 voxel) {
  const NeighbourValues around = neighbours_of(values, size, voxel);
  const Int3 is_inner = min(min(voxel, size - 1 - voxel), ints3(1, 1, 1));
  return (around.after - around.before) * (1.0f - to_vec3(is_inner) * 0.5f);
}

}  // namespace fieldwalk
