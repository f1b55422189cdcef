#include "mesh/marching_cubes.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "grid/tiles.h"
#include "mesh/cube_table.h"
#include "mesh/marching_cubes.kernel.h"

namespace fieldwalk {

Mesh marching_cubes(const Volume& volume, float level) {
  Device& device = volume.values.device();
  const Grid& grid = volume.grid;
  CubeArgs args{grid.to_world, grid.size, level, cube_case_width, determinant(grid.to_world.linear) < 0 ? 1 : 0};
  const Grid cubes{grid.size + 1, grid.to_world};
  const auto table = upload(device, make_cube_table());
  const auto corners = [&](const VoxelBox& slab) {
    return box_within(grid.size, slab.first - 1, slab.first + slab.size);
  };
  Mesh mesh;
  in_tiles({cubes, {}, 3, {1, 1, 0}}, {reading(volume, corners)}, [&](const Tile& slab, auto& values) {
    args.first_plane = slab.first.z;
    args.first_voxel_plane = static_cast<int>(slab.map.to_first.z);
    args.first_vertex = static_cast<int>(mesh.vertices.size());
    // The triangles of a slab's top plane use vertices of the next.
    const Int3 counted = min(slab.size + ints3(0, 0, 1), cubes.size - slab.first);
    Buffer<Byte> cases(device, voxel_count(counted));
    auto first_vertices = Buffer<int>::zeros(device, cases.size() + 1);
    auto first_triangles = Buffer<int>::zeros(device, cases.size() + 1);
    launch(device, count_cube_parts, counted, args, table, values, cases, first_vertices, first_triangles);
    const auto count = [&](Buffer<int>& counts) {
      const int total = exclusive_scan(counts);
      return counted == slab.size ? total : counts.read(voxel_count(slab.size));
    };
    Mesh part{{device, count(first_vertices)}, {device, count(first_triangles)}};
    launch(device, make_cube_parts, slab.size, args, table, values, cases, first_vertices, first_triangles,
           part.vertices, part.triangles);
    mesh = slab.first.z == 0 ? std::move(part)
                             : Mesh{joined(mesh.vertices, part.vertices), joined(mesh.triangles, part.triangles)};
  });
  return mesh;
}

}  // namespace fieldwalk
