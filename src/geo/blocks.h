#pragma once

#include "base/monitor.h"
#include "geo/lattice.shared.h"
#include "mesh/solid.h"
#include "spatial/box.h"

namespace fieldwalk::geo {

struct BlockGrid {
  Vec3d first_centre{};
  Vec3d cell{1, 1, 1};
  Int3 count{1, 1, 1};
  Int3 discretisation{1, 1, 1};

  Lattice centres() const { return {first_centre, cell, count, {1, 1, 1}}; }
  Lattice points() const;
  Vec3d centre(int cell_index) const { return node_position(centres(), unravel(cell_index, count)); }
};

/// Refuses a grid too large to number.
void check_grid(Vec3d count, Vec3d discretisation);

/// The least grid of such cells that covers a box, centred on it.
BlockGrid covering(const Box& box, Vec3d cell, Int3 discretisation);

struct BlockModel {
  BlockGrid grid;
  HostArray<int> cells;  ///< The number of each block's cell in the grid, x fastest, in rising order.

  Index size() const { return std::ssize(cells); }
};

BlockModel all_blocks(const BlockGrid& grid);

/// The blocks whose centres lie inside.
BlockModel blocks_inside(Device& device, Monitor& monitor, const BlockGrid& grid, const Solid& solid);

/// The lattice's points in these cells, cell by cell.
Buffer<Vec3d> points_in(const Lattice& lattice, const Buffer<int>& cells);

/// The device memory that one tile of a job should take: enough to fill a GPU, or to stay near a CPU's cache.
inline Index tile_bytes(const Device& device) {
  return device.info().is_gpu ? min<Index>(Index{1} << 30, static_cast<Index>(device.info().memory_bytes / 4))
                              : Index{64} << 20;
}

/// Calls `work(first block, cells)` for each tile of the model, and reports progress.
template <class Work>
void for_each_tile(Device& device, Monitor& monitor, std::string_view task, const BlockModel& model,
                   Index bytes_per_block, const Work& work) {
  const Index tile = max<Index>(1, tile_bytes(device) / bytes_per_block);
  for (Index first = 0; first < model.size(); first += tile) {
    const Index count = min(tile, model.size() - first);
    work(first, upload(device, std::span(model.cells).subspan(first, count)));
    monitor.progress(task, static_cast<double>(first + count) / static_cast<double>(model.size()));
  }
}

}  // namespace fieldwalk::geo
