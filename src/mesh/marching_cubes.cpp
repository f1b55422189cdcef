#include "mesh/marching_cubes.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "mesh/cube_table.h"
#include "mesh/marching_cubes.kernel.h"

namespace fieldwalk {

Mesh marching_cubes(const Volume& volume, float level) {
  Device& device = volume.values.device();
  const Grid& grid = volume.grid;
  const CubeArgs args{grid.to_world, grid.size, level, cube_case_width, determinant(grid.to_world.linear) < 0 ? 1 : 0};
  const Int3 cubes = grid.size + 1;
  const auto table = upload(device, make_cube_table());
  Buffer<Byte> cases(device, voxel_count(cubes));
  auto first_vertices = Buffer<int>::zeros(device, cases.size() + 1);
  auto first_triangles = Buffer<int>::zeros(device, cases.size() + 1);
  launch(device, count_cube_parts, cubes, args, table, volume.values, cases, first_vertices, first_triangles);
  Mesh mesh{{device, exclusive_scan(first_vertices)}, {device, exclusive_scan(first_triangles)}};
  launch(device, make_cube_parts, cubes, args, table, volume.values, cases, first_vertices, first_triangles,
         mesh.vertices, mesh.triangles);
  return mesh;
}

}  // namespace fieldwalk
