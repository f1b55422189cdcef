#include "geo/domain/blocks.h"

#include <numeric>

#include "base/box.h"
#include "base/statistics.h"
#include "compute/algorithms.h"
#include "compute/launch.h"
#include "geo/domain/blocks.kernel.h"
#include "geo/domain/tiling.h"
#include "geo/variogram/models.shared.h"
#include "spatial/search.h"

namespace fieldwalk::geo {

namespace {

Buffer<Vec3d> upload_some(const std::vector<Vec3d>& all, const Buffer<int>& numbers) {
  HostArray<Vec3d> some(numbers.size());
  std::ranges::transform(numbers.download(), some.begin(), [&](int number) { return all[number]; });
  return upload(numbers.device(), some);
}

/// A cell that holds about one of some points, which need not fill all three dimensions.
Vec3d cell_for_points(const std::vector<Vec3d>& points) {
  const Vec3d sides = Box::around(points).sides();
  double side = max(max(sides.x, sides.y), max(sides.z, 1e-6));
  const auto cells_of = [&](double size) {
    const Vec3d count = max(sides / size, vec3d(1, 1, 1));
    return count.x * count.y * count.z;
  };
  for (int step = 0; step < 200 && cells_of(0.9 * side) <= static_cast<double>(points.size()); ++step) side *= 0.9;
  return {side, side, sides.z > 0 ? side : 1};
}

}  // namespace

Lattice BlockGrid::points() const {
  const Vec3d parts = to_vec3d(discretisation);
  return {first_centre + multiply(axes, cell * (0.5 / parts - 0.5)), axes * diagonal(cell / parts), count,
          discretisation};
}

void check_grid(Vec3d count, Vec3d discretisation) {
  constexpr double max_cells = std::numeric_limits<int>::max();
  const Vec3d nodes = count * discretisation;
  if (count.x * count.y * count.z > max_cells || largest_component(nodes) > max_cells) {
    throw InputError("the grid has {:g} x {:g} x {:g} cells, but at most {} fit; use larger cells", count.x, count.y,
                     count.z, max_cells);
  }
  if (discretisation.x * discretisation.y * discretisation.z > 1e6) {
    throw InputError("the grid's discretisation has over a million points a block");
  }
  if (nodes.x * nodes.y * nodes.z >= 1e12)
    throw InputError("the grid's discretisation makes {:.3g} points in all, but under 1e12 fit",
                     nodes.x * nodes.y * nodes.z);
}

BlockGrid covering(std::span<const Vec3d> points, BlockGrid like) {
  Box box;
  for (const Vec3d& point : points) box.include(multiply(transpose(like.axes), point));
  Vec3d count = box.sides() / like.cell;
  for (int axis = 0; axis < 3; ++axis) component(count, axis) = max(1.0, std::ceil(component(count, axis)));
  check_grid(count, to_vec3d(like.discretisation));
  like.count = {static_cast<int>(count.x), static_cast<int>(count.y), static_cast<int>(count.z)};
  like.first_centre = multiply(like.axes, box.centre() - like.cell * (count - 1.0) / 2.0);
  return like;
}

std::optional<Index> BlockModel::block_at(Int3 place) const {
  if (max(min(place, grid.count - 1), Int3{}) != place) return {};
  const Index cell = ravel(place, grid.count);
  const auto found = std::ranges::lower_bound(cells, cell);
  if (found == cells.end() || *found != cell) return {};
  return found - cells.begin();
}

std::optional<Index> BlockModel::node_at(Int3 node) const {
  const Int3 parts = grid.discretisation;
  const std::optional<Index> block = max(node, Int3{}) == node ? block_at(node / parts) : std::nullopt;
  if (!block) return {};
  return *block * parts.x * parts.y * parts.z + ravel(node - node / parts * parts, parts);
}

Int3 BlockModel::nearest_node(Vec3d position) const {
  const Vec3d place = (grid.place_of(position) + 0.5) * to_vec3d(grid.discretisation);
  const Vec3d near = min(max(place, vec3d(-1, -1, -1)), to_vec3d(grid.count * grid.discretisation));
  return {static_cast<int>(floor(near.x)), static_cast<int>(floor(near.y)), static_cast<int>(floor(near.z))};
}

Vec3d BlockModel::node(Index number) const {
  const Lattice lattice = grid.points();
  const int each = points_per_block(lattice);
  const auto point = static_cast<int>(number % each);
  if (!free) return node_position(lattice, lattice_node(lattice, cells[number / each], point));
  return centre(number / each) + multiply(grid.axes, offset_in_block(sides(number / each), grid.discretisation, point));
}

Buffer<Vec3d> BlockModel::centres_of(const Buffer<int>& some) const {
  return free ? upload_some(free->centres, some) : points_in(grid.centres(), some);
}

Buffer<Vec3d> BlockModel::sizes_of(const Buffer<int>& some) const {
  return free && !is_points() ? upload_some(free->sizes, some) : Buffer<Vec3d>();
}

Buffer<Vec3d> BlockModel::nodes_of(const Buffer<int>& some) const {
  if (!free) return points_in(grid.points(), some);
  if (is_points()) return centres_of(some);
  Buffer<Vec3d> points(some.device(), some.size() * points_per_block(grid.points()));
  launch(some.device(), list_free_points, points.size(), grid.axes, grid.discretisation, centres_of(some),
         sizes_of(some), points);
  return points;
}

Buffer<double> BlockModel::columns_of(const Buffer<int>& some, const std::vector<std::string>& names) const {
  if (names.empty()) return {};
  const HostArray<int> numbers = some.download();
  HostArray<double> values(numbers.size() * names.size());
  for (std::size_t c = 0; c < names.size(); ++c) {
    const std::vector<double>& column = free->columns.at(names[c]);
    for (std::size_t i = 0; i < numbers.size(); ++i) values[i * names.size() + c] = column[numbers[i]];
  }
  return upload(some.device(), values);
}

std::vector<Vec3d> spread_nodes(const BlockModel& model, Index count) {
  std::vector<Index> nodes(min(count, model.nodes()));
  for (Index i = 0; i < std::ssize(nodes); ++i) nodes[i] = count < model.nodes() ? probe_place(model.nodes(), i) : i;
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  std::vector<Vec3d> positions(nodes.size());
  std::ranges::transform(nodes, positions.begin(), [&](Index node) { return model.node(node); });
  return positions;
}

BlockModel all_blocks(const BlockGrid& grid) {
  return {grid,
          tabulated(Index{grid.count.x} * grid.count.y * grid.count.z, [](Index i) { return static_cast<int>(i); })};
}

BlockModel all_blocks(FreeBlocks blocks, BlockGrid like) {
  like.cell = blocks.sizes.empty() ? cell_for_points(blocks.centres) : Box::around(blocks.sizes).high;
  Box box;
  for (std::size_t i = 0; i < blocks.centres.size(); ++i) {
    const Vec3d half = blocks.sizes.empty() ? Vec3d{} : blocks.sizes[i] * 0.499;
    for (const double side : {-1.0, 1.0}) box.include(multiply(transpose(like.axes), blocks.centres[i]) + half * side);
  }
  // Blocks that lie far apart need no more cells than can be numbered.
  like.cell = max(like.cell, box.sides() / 1200.0);
  BlockModel model{covering(std::array{multiply(like.axes, box.low), multiply(like.axes, box.high)}, like),
                   HostArray<int>(blocks.centres.size())};
  std::iota(model.cells.begin(), model.cells.end(), 0);
  model.free = std::make_shared<FreeBlocks>(std::move(blocks));
  return model;
}

std::vector<Index> nearest_nodes(Device& device, const std::vector<Vec3d>& positions, const BlockModel& model) {
  std::vector<Index> nodes(positions.size(), -1);
  if (!model.free) {
    std::ranges::transform(positions, nodes.begin(),
                           [&](Vec3d position) { return model.node_at(model.nearest_node(position)).value_or(-1); });
    return nodes;
  }
  // The nodes may be too many for a tree, so each finds its nearest position.
  const Tree tree = build_tree(upload(device, positions));
  const Index each = points_per_block(model.grid.points());
  std::vector<double> squares(positions.size(), dot(model.grid.cell, model.grid.cell) / 4);
  Monitor unrecorded;
  for_each_tile(device, unrecorded, "", model.cells, 128 * each, [&](Index first, const Buffer<int>& cells) {
    const Nearest nearest = find_nearest(tree, model.nodes_of(cells), 1);
    const HostArray<int> found = nearest.indices.download();
    const HostArray<double> found_squares = nearest.distances_squared.download();
    for (Index i = 0; i < cells.size() * each; ++i) {
      if (found_squares[i] >= squares[found[i]]) continue;
      squares[found[i]] = found_squares[i];
      nodes[found[i]] = first * each + i;
    }
  });
  return nodes;
}

std::vector<Index> coincident_nodes(Device& device, const std::vector<Vec3d>& positions, const BlockModel& model) {
  std::vector<Index> nodes = nearest_nodes(device, positions, model);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i] >= 0 && !is_zero_lag(model.node(nodes[i]) - positions[i])) nodes[i] = -1;
  }
  return nodes;
}

Raster::Raster(const BlockModel& blocks) : model{blocks.grid}, cell_of_block(blocks.size()) {
  std::vector<std::pair<int, int>> sorted(blocks.size());
  for (int block = 0; block < blocks.size(); ++block) {
    const auto cell = [&] {
      const Vec3d place =
          min(max(blocks.grid.place_of(blocks.centre(block)) + 0.5, Vec3d{}), to_vec3d(blocks.grid.count - 1));
      return ravel({static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)},
                   blocks.grid.count);
    };
    sorted[block] = {blocks.free ? static_cast<int>(cell()) : blocks.cells[block], block};
  }
  if (blocks.free) std::ranges::sort(sorted);
  for (const auto& [cell, block] : sorted) {
    if (model.cells.empty() || model.cells.back() != cell) {
      model.cells.push_back(cell);
      block_of_cell.push_back(block);
    }
    cell_of_block[block] = static_cast<int>(model.size()) - 1;
    if (blocks.volume(block) > blocks.volume(block_of_cell.back())) block_of_cell.back() = block;
  }
}

Buffer<Vec3d> points_in(const Lattice& lattice, const Buffer<int>& cells) {
  Buffer<Vec3d> points(cells.device(), cells.size() * points_per_block(lattice));
  launch(cells.device(), list_points, points.size(), lattice, cells, points);
  return points;
}

}  // namespace fieldwalk::geo
