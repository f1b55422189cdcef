#include "image/features/keypoints.h"

#include <map>

#include "compute/launch.h"
#include "grid/warp.h"
#include "image/features/keypoints.kernel.h"
#include "image/scan/intensity.kernel.h"
#include "spatial/search.h"

namespace fieldwalk::image {
namespace {

constexpr int margin = search_radius + patch_radius;

/// In normalised features, 0 is like everything and like nothing.
Volume without_nan(Volume volume) {
  in_tiles({volume.grid}, {updating(volume)},
           [](const Tile& /*tile*/, auto& values) { launch(values.device(), zero_non_finite, values.size(), values); });
  return volume;
}

/// The best cell in each of about `count` blocks of the mask, clear of its wall.
std::vector<Vec3d> foerstner_points(const Level& level, double count) {
  Device& device = level.features.front().values.device();
  const Grid& cells = level.nodes;
  Volume scored = unset_volume(device, cells);
  in_tiles({cells}, {level.in_cells(level.features.front()), level.in_cells(level.region), writing(scored)},
           [&](const Tile& tile, auto&... buffers) {
             launch(device, foerstner_scores, tile.size, tile.map, level.cells(), buffers...);
           });
  const HostArray<float> scores = scored.values.download();
  const HostArray<float> inside = resample(level.region, cells).values.download();
  const auto is_inner = [](float fraction) { return fraction > 0.95f; };
  const auto block =
      static_cast<float>(max(1.0, cbrt(static_cast<double>(std::ranges::count_if(inside, is_inner)) / count)));
  std::map<Index, Index> best;
  for (Index i = 0; i < cells.voxels(); ++i) {
    if (!is_inner(inside[i]) || !(scores[i] > 0)) continue;
    Index& holder =
        best.try_emplace(voxel_index(cells.size, truncated(to_vec3(cells.voxel(i)) / block)), i).first->second;
    if (scores[i] > scores[holder]) holder = i;
  }
  std::vector<Vec3d> positions;
  positions.reserve(best.size());
  for (const auto& [block_index, cell] : best) positions.push_back(cells.position(cells.voxel(cell)));
  return positions;
}

/// The minimum of each keypoint's pooled costs, for as many at a time as there is room for.
Buffer<Vec3> pooled_minima(const Nearest& nearest, const Buffer<float>& costs) {
  Device& device = costs.device();
  Buffer<Vec3> all(device, costs.size() / label_count);
  const auto batch =
      static_cast<Index>(clamp<std::size_t>(device.pool().room() / (2 * sizeof(float) * label_count), 1, all.size()));
  for (Index first = 0; first < all.size(); first += batch) {
    const Index count = min(batch, all.size() - first);
    Buffer<float> pooled(device, count * label_count);
    launch(device, pool_costs, count, first, nearest.k, nearest.indices, costs, pooled);
    auto displacements = Buffer<Vec3>::zeros(device, count);
    launch(device, choose_displacements, count, 2e-4f, pooled, displacements);
    all.copy_from(displacements, 0, count, first);
  }
  return all;
}

Buffer<Vec3> averaged(const Nearest& nearest, Index count, const Buffer<Vec3>& displacements) {
  Buffer<Vec3> means(displacements.device(), count);
  launch(means.device(), average_neighbours, count, nearest.k, nearest.indices, displacements, means);
  return means;
}

}  // namespace

Keypoints::Keypoints(const Level& level) {
  Device& device = level.features.front().values.device();
  const Grid& inner = level.features.front().grid;
  const Grid grid =
      inner.window(ints3(-margin, -margin, -margin), inner.size + 2 * margin + ints3(FW_LANES - search_side, 0, 0));
  features_ = without_nan(resample(level.features.front(), grid));
  std::vector<Vec3d> positions = foerstner_points(level, 450);
  std::vector<Int3> voxels;
  for (Vec3d& position : positions) {
    voxels.push_back(nearest_voxel(inner.size, to_vec3(apply(inner.to_index(), position))) + margin);
    position = grid.position(voxels.back());
  }
  voxels_ = upload(device, voxels);
  positions_ = upload(device, positions);
  tree_ = build_tree(positions_);
}

Buffer<float> Keypoints::costs_against(const Volume& warped) const {
  Buffer<float> costs(tree_.device(), voxels_.size() * label_count);
  launch(costs.device(), compare_patches, voxels_.size() * search_side, features_.grid.size, voxels_,
         features_.values.whole(), warped.values.whole(), costs);
  return costs;
}

Buffer<Vec3> Keypoints::match(Channels moving, const Field& coarse) const {
  Device& device = tree_.device();
  const Index count = voxels_.size();
  const Buffer<float> costs = costs_against(without_nan(warp(moving.front(), resample(coarse, features_.grid), NAN)));
  moving.clear();
  const Nearest nearest = find_nearest(tree_, positions_, static_cast<int>(min<Index>(7, count)));
  Buffer<Vec3> displacements = pooled_minima(nearest, costs);
  // A rising coupling lets neighbours first agree on the way, and then holds back single keypoints that stray.
  for (const float coupling : {0.001f, 0.003f, 0.01f, 0.01f, 0.03f}) {
    displacements = averaged(nearest, count, displacements);
    launch(device, choose_displacements, count, coupling, costs, displacements);
  }
  return displacements;
}

Buffer<Vec3d> Keypoints::follow(const Buffer<Vec3d>& points, const Buffer<Vec3>& matches, int k) const {
  const Nearest nearest = find_nearest(tree_, points, static_cast<int>(min<Index>(k, matches.size())));
  Buffer<Vec3d> moved = points.clone();
  launch(moved.device(), displace_points, moved.size(), features_.grid.to_world.linear,
         averaged(nearest, points.size(), matches), moved);
  return moved;
}

}  // namespace fieldwalk::image
