// Cube (0, 0, 0) has voxel (0, 0, 0) as its highest corner, so the cubes reach one voxel outside on every side. A cube
// owns the vertices on the three edges that leave its lowest corner.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

struct CubeArgs {
  Affine to_world;
  Int3 size;
  float level;
  int case_width;
  int is_mirrored;
  int first_plane, first_voxel_plane, first_vertex;  ///< Of a slab's cubes, its values and its part of the mesh.
};

FW_FN Int3 corner_step(int corner) { return ints3(corner & 1, corner >> 1 & 1, corner >> 2 & 1); }

/// The value less the level, or minus infinity outside the grid.
FW_FN float corner_height(CubeArgs args, FW_IN(float) values, Int3 cube, int corner) {
  const Int3 voxel = cube + ints3(0, 0, args.first_plane) + corner_step(corner) - 1;
  const Index at = voxel_index(args.size, voxel - ints3(0, 0, args.first_voxel_plane));
  return is_inside(args.size, to_vec3(voxel)) ? values[at] - args.level : -INFINITY;
}

FW_FN int cube_case(CubeArgs args, FW_IN(float) values, Int3 cube) {
  int inside_corners = 0;
  FW_UNROLL for (int corner = 0; corner < 8; ++corner) inside_corners |=
      (corner_height(args, values, cube, corner) > 0 ? 1 : 0) << corner;
  return inside_corners;
}

FW_FN int crosses(int inside_corners, int axis) { return (inside_corners ^ inside_corners >> (1 << axis)) & 1; }

/// How many of the cube's own vertices lie on edges of a lower axis.
FW_FN int vertices_before(int inside_corners, int axis) {
  int count = 0;
  for (int lower = 0; lower < axis; ++lower) count += crosses(inside_corners, lower);
  return count;
}

FW_VOXEL_KERNEL(count_cube_parts, Int3 cube, CubeArgs args, FW_IN(int) table, FW_IN(float) values, FW_OUT(Byte) cases,
                FW_OUT(int) vertex_counts, FW_OUT(int) triangle_counts) {
  const Index at = voxel_index(args.size + 1, cube);
  const int inside_corners = cube_case(args, values, cube);
  cases[at] = (Byte)inside_corners;
  vertex_counts[at] = vertices_before(inside_corners, 3);
  triangle_counts[at] = table[(Index)inside_corners * args.case_width];
}

FW_FN int vertex_on_edge(Int3 cubes, FW_IN(Byte) cases, FW_IN(int) first_vertices, Int3 cube, int edge) {
  const Index owner = voxel_index(cubes, cube + corner_step(edge % 8));
  return first_vertices[owner] + vertices_before(cases[owner], edge / 8);
}

FW_VOXEL_KERNEL(make_cube_parts, Int3 cube, CubeArgs args, FW_IN(int) table, FW_IN(float) values, FW_IN(Byte) cases,
                FW_IN(int) first_vertices, FW_IN(int) first_triangles, FW_OUT(Vec3d) vertices, FW_OUT(Int3) triangles) {
  const Int3 cubes = args.size + 1;
  const Index at = voxel_index(cubes, cube);
  if (cases[at] == 0 || cases[at] == 255) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (!crosses(cases[at], axis)) continue;
    const float from = corner_height(args, values, cube, 0);
    const float to = corner_height(args, values, cube, 1 << axis);
    const double fraction = isfinite(from - to) ? from / (from - to) : 0.5f;
    vertices[first_vertices[at] + vertices_before(cases[at], axis)] =
        apply(args.to_world,
              to_vec3d(cube + ints3(0, 0, args.first_plane) - 1) + to_vec3d(corner_step(1 << axis)) * fraction);
  }
  FW_IN(int) entry = table + (Index)cases[at] * args.case_width;
  for (Index i = 0; i < entry[0]; ++i) {
    const int a = vertex_on_edge(cubes, cases, first_vertices, cube, entry[3 * i + 1]);
    const int b = vertex_on_edge(cubes, cases, first_vertices, cube, entry[3 * i + 2]);
    const int c = vertex_on_edge(cubes, cases, first_vertices, cube, entry[3 * i + 3]);
    triangles[first_triangles[at] + i] = (args.is_mirrored ? ints3(a, c, b) : ints3(a, b, c)) + args.first_vertex;
  }
}

}  // namespace fieldwalk
