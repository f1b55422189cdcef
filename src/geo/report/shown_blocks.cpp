#include "geo/report/shown_blocks.h"

namespace fieldwalk::geo {
namespace {

/// The middle one of each `stride` is taken.
Int3 first_taken(Int3 stride) { return ints3((stride.x - 1) / 2, (stride.y - 1) / 2, (stride.z - 1) / 2); }

/// The cells rise, so the rows that are left out can be passed over whole.
std::vector<int> taken_cells(const BlockModel& model, Int3 stride) {
  const Int3 count = model.grid.count, first = first_taken(stride);
  std::vector<int> taken;
  for (auto at = model.cells.begin(); at != model.cells.end();) {
    const Int3 place = unravel(*at, count);
    const int row = *at - place.x;
    const auto end = std::lower_bound(at, at + min<Index>(count.x, model.cells.end() - at), row + count.x);
    const bool is_taken = place.y % stride.y == first.y && place.z % stride.z == first.z;
    for (; is_taken && at != end; ++at) {
      if ((*at - row) % stride.x == first.x) taken.push_back(static_cast<int>(at - model.cells.begin()));
    }
    at = end;
  }
  return taken;
}

}  // namespace

ShownBlocks::ShownBlocks(const BlockSet& all, Index max_blocks) {
  // A browser's picture has a largest size, too.
  constexpr int max_side = 4000;
  const std::optional<Raster> raster = all.model().free ? std::optional(Raster(all.model())) : std::nullopt;
  const BlockModel& whole = raster ? raster->model : all.model();
  Int3 count{};
  std::vector<int> taken;
  while (true) {
    for (int axis = 0; axis < 3; ++axis) {
      const Int3 rest = whole.grid.count - first_taken(stride);
      component(count, axis) = static_cast<int>(ceil_div(component(rest, axis), component(stride, axis)));
    }
    const int longest = largest_component(count);
    if (whole.size() <= max_blocks * stride.x * stride.y * stride.z && longest <= max_side) {
      taken = taken_cells(whole, stride);
      if (std::ssize(taken) <= max_blocks) break;
    }
    int axis = 0;
    while (component(count, axis) != longest) ++axis;
    ++component(stride, axis);
  }

  model.grid = whole.grid;
  model.grid.first_centre = node_position(whole.grid.centres(), first_taken(stride));
  model.grid.cell = whole.grid.cell * to_vec3d(stride);
  model.grid.count = count;
  std::vector<double> in_cells(raster ? whole.size() : 0);
  if (raster) {
    const std::vector<double> of_blocks = all.masses();
    for (std::size_t block = 0; block < of_blocks.size(); ++block)
      in_cells[raster->cell_of_block[block]] += of_blocks[block];
  }
  model.cells.resize(taken.size());
  blocks.resize(taken.size());
  masses.resize(taken.size());
  const double share = static_cast<double>(whole.size()) / static_cast<double>(taken.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const Int3 place = unravel(whole.cells[taken[i]], whole.grid.count);
    model.cells[i] = static_cast<int>(ravel(ints3(place.x / stride.x, place.y / stride.y, place.z / stride.z), count));
    blocks[i] = raster ? raster->block_of_cell[taken[i]] : taken[i];
    masses[i] = static_cast<float>(share * (raster ? in_cells[taken[i]] : all.mass(taken[i])));
  }
}

Int3 fullest_layers(const BlockModel& model, const Samples& samples) {
  const Int3 count = model.grid.count;
  Int3 fullest{};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> blocks(component(count, axis)), held(blocks.size(), 1);
    for (const int cell : model.cells) {
      const Int3 place = unravel(cell, count);
      ++blocks[component(place, axis)];
    }
    for (const Vec3d& position : samples.positions) {
      const Vec3d place = model.grid.place_of(position) + 0.5;
      if (component(place, axis) >= 0 && component(place, axis) < component(count, axis))
        ++held[static_cast<int>(component(place, axis))];
    }
    std::ranges::transform(blocks, held, blocks.begin(), std::multiplies{});
    component(fullest, axis) = static_cast<int>(std::ranges::max_element(blocks) - blocks.begin());
  }
  return fullest;
}

}  // namespace fieldwalk::geo
