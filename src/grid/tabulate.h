// Volumes and fields on the host, made from a function of position or read at one.
#pragma once

#include "grid/sample.shared.h"
#include "grid/volume.h"

namespace fieldwalk {

template <class Function>
auto tabulate(const Grid& grid, const Function& value_at) {
  HostArray<std::invoke_result_t<Function, Vec3d>> values(grid.voxels());
#pragma omp parallel for schedule(static, 16)
  for (Index row = 0; row < Index{grid.size.y} * grid.size.z; ++row) {
    const Index first = row * grid.size.x;
    for (Int3 voxel = grid.voxel(first); voxel.x < grid.size.x; ++voxel.x)
      values[first + voxel.x] = value_at(grid.position(voxel));
  }
  return values;
}

template <class Function>
HostVolume tabulate_volume(const Grid& grid, const Function& value_at) {
  return {grid, tabulate(grid, [&](Vec3d at) { return static_cast<float>(value_at(at)); })};
}

template <class Function>
HostField tabulate_field(const Grid& grid, const Function& vector_at) {
  HostField field{grid, HostArray<float>(3 * grid.voxels())};
#pragma omp parallel for schedule(static, 4096)
  for (Index i = 0; i < grid.voxels(); ++i) {
    store_vector(field.values.data(), grid.size, grid.voxel(i), to_vec3(vector_at(grid.position(grid.voxel(i)))));
  }
  return field;
}

/// A function of position, which inverts the grid's map only once. The volume must outlive it.
inline auto sampler_of(const HostVolume& volume) {
  return [&volume, to_index = volume.grid.to_index()](Vec3d position) {
    return sample_whole(volume.values.data(), volume.grid.size, to_vec3(apply(to_index, position)));
  };
}

inline auto sampler_of(const HostField& field) {
  return [&field, to_index = field.grid.to_index()](Vec3d position) {
    return vector_in(field.values.data(), field.grid.size, to_index, position);
  };
}

/// The nearest voxel's value, and 0 outside the volume.
inline auto label_sampler_of(const HostVolume& labels) {
  return [&labels, size = labels.grid.size, to_index = labels.grid.to_index()](Vec3d position) {
    const Vec3 index = to_vec3(apply(to_index, position));
    return is_inside(size, index) ? labels.values[voxel_index(size, nearest_voxel(size, index))] : 0;
  };
}

inline float value_at(const HostVolume& volume, Vec3d position) { return sampler_of(volume)(position); }
inline Vec3d vector_at(const HostField& field, Vec3d position) { return sampler_of(field)(position); }

}  // namespace fieldwalk
