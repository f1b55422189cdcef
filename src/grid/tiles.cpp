#include "grid/tiles.h"

#include "compute/algorithms.kernel.h"
#include "grid/boxes.h"

namespace fieldwalk {
namespace {

const Voxels& values_of(const TiledPart& part) { return part.read != nullptr ? *part.read : *part.written; }
bool is_on_device(const TiledPart& part) { return values_of(part).is_on_device(); }

/// Kernels that interpolate have offsets of 32 bits.
constexpr Index max_sampled_voxels = Index{1} << 32;
bool is_too_large(const TiledPart& part) { return part.window && part.grid.voxels() > max_sampled_voxels; }

class Stream {
 public:
  Stream(const Tiling& tiling, std::span<const TiledPart> parts)
      : tiling_(tiling),
        parts_(parts),
        device_(values_of(parts.front()).device()),
        has_windows_(std::ranges::any_of(
            parts, [](const TiledPart& part) { return (part.window && !is_on_device(part)) || is_too_large(part); })) {}

  void run(const TileWork& work) {
    is_cut_ = bytes_for(tiling_.grid.size) > room();
    cores_ = cores_of(is_cut_ ? shape_that_fits() : tiling_.grid.size);
    bool has_copies = false;
    for (const TiledPart& part : parts_) {
      has_copies = has_copies || is_copied(part);
      for (int side = 0; side < (is_cut_ ? 2 : 1); ++side)
        sides_.at(side).push_back(is_copied(part) ? Buffer<float>(device_, floats_for(part, cores_))
                                                  : values_of(part).whole());
    }
    if (!has_copies) return compute(0, work);

    // The kernels before may still use the buffers' memory.
    device_.synchronise();
    device_.beside_kernels([&] { load(0, false); });
    for (std::size_t tile = 0; tile < cores_.size(); ++tile) {
      load(tile, true);
      compute(tile, work);
      store(tile, true);
      device_.beside_kernels([&] {
        if (tile > 0) store(tile - 1, false);
        if (tile + 1 < cores_.size()) load(tile + 1, false);
      });
      device_.synchronise();
    }
    store(cores_.size() - 1, false);
  }

 private:
  /// The rest is for the pool's rounding, and for what the work keeps.
  std::size_t room() const {
    const std::size_t bytes = std::min(device_.pool().room() / 4 * 3, device_.info().largest_buffer);
    return std::ranges::any_of(parts_, is_too_large) ? std::min(bytes, max_sampled_voxels * sizeof(float)) : bytes;
  }

  /// Parts with windows share one map, so they are all whole or all copied.
  bool is_copied(const TiledPart& part) const { return part.window ? has_windows_ : is_cut_ || !is_on_device(part); }

  VoxelBox with_halo(const VoxelBox& core) const {
    return box_within(tiling_.grid.size, core.first - tiling_.halo, core.first + core.size - 1 + tiling_.halo);
  }

  VoxelBox box_of(const TiledPart& part, const VoxelBox& core) const {
    if (!is_copied(part)) return {{}, part.grid.size};
    return part.window ? part.window(with_halo(core)) : with_halo(core);
  }

  std::vector<VoxelBox> cores_of(Int3 shape) const {
    const Int3 size = tiling_.grid.size;
    std::vector<VoxelBox> cores;
    for (int z = 0; z < size.z; z += shape.z) {
      for (int y = 0; y < size.y; y += shape.y) {
        for (int x = 0; x < size.x; x += shape.x) cores.push_back({{x, y, z}, min(shape, size - ints3(x, y, z))});
      }
    }
    return cores;
  }

  Index floats_for(const TiledPart& part, const std::vector<VoxelBox>& cores) const {
    Index max_voxels = 0;
    for (const VoxelBox& core : cores) max_voxels = max(max_voxels, voxel_count(box_of(part, core).size));
    return max_voxels * part.components;
  }

  std::size_t bytes_for(Int3 shape) const {
    const std::vector<VoxelBox> cores = cores_of(shape);
    Index floats = tiling_.scratch * voxel_count(min(shape + tiling_.halo * 2, tiling_.grid.size));
    for (const TiledPart& part : parts_) floats += is_copied(part) ? (is_cut_ ? 2 : 1) * floats_for(part, cores) : 0;
    return floats * sizeof(float);
  }

  /// Slabs along z are contiguous, so the other axes are cut only where that saves little.
  Int3 shape_that_fits() const {
    Int3 shape = tiling_.grid.size;
    for (std::size_t bytes = bytes_for(shape); bytes > room();) {
      const Int3 before = shape;
      const std::size_t enough = bytes / 5 * 4;
      for (int axis = 2; axis >= 0 && bytes > enough; --axis) {
        if (component(tiling_.is_whole, axis) != 0 || component(before, axis) <= 8) continue;
        Int3 halved = before;
        component(halved, axis) = 8 * static_cast<int>(ceil_div(component(before, axis), 16));
        if (const std::size_t needed = bytes_for(halved); needed <= bytes)
          std::tie(shape, bytes) = std::pair(halved, needed);
      }
      if (shape == before) device_.pool().refuse(bytes / 3 * 4);
    }
    return shape;
  }

  Buffer<float> buffer_of(std::size_t tile, std::size_t part) const {
    return sides_.at(tile % 2)[part].front(voxel_count(box_of(parts_[part], cores_[tile]).size) *
                                           parts_[part].components);
  }

  void load(std::size_t tile, bool from_device) const {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const TiledPart& part = parts_[i];
      if (part.read == nullptr || !is_copied(part) || is_on_device(part) != from_device) continue;
      Buffer<float> buffer = buffer_of(tile, i);
      load_box(part, box_of(part, cores_[tile]), buffer);
    }
  }

  void store(std::size_t tile, bool to_device) const {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const TiledPart& part = parts_[i];
      if (part.written != nullptr && is_copied(part) && is_on_device(part) == to_device)
        store_box(part, with_halo(cores_[tile]), cores_[tile], buffer_of(tile, i));
    }
  }

  void compute(std::size_t tile, const TileWork& work) const {
    const VoxelBox box = with_halo(cores_[tile]);
    const auto source = std::ranges::find_if(parts_, [](const TiledPart& part) { return part.window != nullptr; });
    const Grid& sampled = source != parts_.end() ? source->grid : tiling_.grid;
    const VoxelBox window = source != parts_.end() ? box_of(*source, cores_[tile]) : box;
    std::vector<Buffer<float>> buffers;
    buffers.reserve(parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) buffers.push_back(buffer_of(tile, i));
    work({box, map_between(tiling_.grid, box, sampled, window)}, buffers);
  }

  const Tiling& tiling_;
  std::span<const TiledPart> parts_;
  Device& device_;
  bool has_windows_;
  bool is_cut_ = false;
  std::vector<VoxelBox> cores_;
  std::array<std::vector<Buffer<float>>, 2> sides_;
};

}  // namespace

void stream_tiles(const Tiling& tiling, std::span<const TiledPart> parts, const TileWork& work) {
  Stream(tiling, parts).run(work);
}

void TiledReduction::add(const Buffer<float>& values) {
  std::vector<double> rows = reduce_rows(values, operation_, rows_);
  for (std::size_t row = 0; row < results_.size(); ++row)
    rows[row] = combine(static_cast<int>(operation_), results_[row], rows[row]);
  results_ = std::move(rows);
}

double reduce(const Volume& volume, Reduction operation) {
  TiledReduction total(operation, 1);
  in_tiles({volume.grid}, {reading(volume)}, [&](const Tile& /*tile*/, auto& values) { total.add(values); });
  return total[0];
}

}  // namespace fieldwalk
