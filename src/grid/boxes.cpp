#include "grid/boxes.h"

#include <cstring>

#include "compute/launch.h"
#include "grid/tiles.kernel.h"

namespace fieldwalk {
namespace {

bool is_slab(const Grid& grid, const VoxelBox& box) { return box.size.x == grid.size.x && box.size.y == grid.size.y; }

Index place_of(Int3 size, Index component, Int3 voxel) {
  return component * voxel_count(size) + voxel_index(size, voxel);
}

void copy_on_host(Int3 size, const BoxCopy& copy, const float* from, float* to) {
#pragma omp parallel for collapse(3)
  for (int c = 0; c < copy.components; ++c) {
    for (int z = 0; z < size.z; ++z) {
      for (int y = 0; y < size.y; ++y) {
        std::memcpy(to + place_of(copy.to_size, c, copy.to_first + ints3(0, y, z)),
                    from + place_of(copy.from_size, c, copy.from_first + ints3(0, y, z)), size.x * sizeof(float));
      }
    }
  }
}

}  // namespace

void load_box(const TiledPart& part, const VoxelBox& box, Buffer<float>& to) {
  const BoxCopy copy{part.grid.size, box.first, box.size, {}, static_cast<int>(part.components)};
  if (part.read->is_on_device()) return launch(to.device(), copy_box, box.size, copy, part.read->whole(), to);
  if (is_slab(part.grid, box)) {
    for (Index c = 0; c < part.components; ++c) {
      to.upload(part.read->on_host().subspan(place_of(part.grid.size, c, box.first), voxel_count(box.size)),
                place_of(box.size, c, {}));
    }
    return;
  }
  HostArray<float> packed(to.size());
  copy_on_host(box.size, copy, part.read->on_host().data(), packed.data());
  to.upload(packed);
}

void store_box(const TiledPart& part, const VoxelBox& box, const VoxelBox& core, const Buffer<float>& from) {
  const BoxCopy copy{box.size, core.first - box.first, part.grid.size, core.first, static_cast<int>(part.components)};
  if (part.written->is_on_device())
    return launch(from.device(), copy_box, core.size, copy, from, part.written->bring_to_device());
  if (!is_slab(part.grid, core))
    return copy_on_host(core.size, copy, from.download().data(), part.written->on_host().data());
  for (Index c = 0; c < part.components; ++c) {
    from.download(part.written->on_host().subspan(place_of(part.grid.size, c, core.first), voxel_count(core.size)),
                  place_of(box.size, c, copy.from_first));
  }
}

}  // namespace fieldwalk
