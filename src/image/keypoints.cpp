#include "image/keypoints.h"

#include <map>

#include "compute/launch.h"
#include "grid/grid_map.h"
#include "grid/warp.h"
#include "image/contrast.h"
#include "image/keypoints.kernel.h"
#include "spatial/search.h"

namespace fieldwalk::image {
namespace {

constexpr int margin = search_reach + patch_reach;

Volume without_nan(Volume volume) {
  launch(volume.values.device(), clear_unknown, volume.values.size(), volume.values);
  return volume;
}

/// The best cell in each of about `count` blocks of the lungs, clear of their wall.
std::vector<Vec3d> distinctive_places(const Level& level, double count) {
  Device& device = level.contrast.values.device();
  const Grid& grid = level.contrast.grid;
  const Grid& cells = level.nodes;
  Volume rated = unset_volume(device, cells);
  launch(device, rate_cells, cells.size, map_between(grid, grid), cells.size, level.contrast.values,
         level.region.values, rated.values);
  const HostArray<float> ratings = rated.values.download();
  const HostArray<float> inside = resample(level.region, cells).values.download();
  const auto is_inner = [](float share) { return share > 0.95f; };
  const auto block =
      static_cast<float>(max(1.0, cbrt(static_cast<double>(std::ranges::count_if(inside, is_inner)) / count)));
  std::map<Index, Index> best;
  for (Index i = 0; i < cells.voxels(); ++i) {
    if (!is_inner(inside[i]) || !(ratings[i] > 0)) continue;
    Index& holder =
        best.try_emplace(voxel_index(cells.size, truncated(to_vec3(cells.voxel(i)) / block)), i).first->second;
    if (ratings[i] > ratings[holder]) holder = i;
  }
  std::vector<Vec3d> places;
  places.reserve(best.size());
  for (const auto& [block_index, cell] : best) places.push_back(cells.position(cells.voxel(cell)));
  return places;
}

Buffer<Vec3> averaged(const Nearest& nearest, Index count, const Buffer<Vec3>& displacements) {
  Buffer<Vec3> means(displacements.device(), count);
  launch(means.device(), average_neighbours, count, nearest.k, nearest.indices, displacements, means);
  return means;
}

}  // namespace

Keypoints::Keypoints(const Level& level) : spacing_(level.spacing) {
  Device& device = level.contrast.values.device();
  const Grid& inner = level.contrast.grid;
  const Grid grid =
      inner.window(ints3(-margin, -margin, -margin), inner.size + 2 * margin + ints3(FW_LANES - search_side, 0, 0));
  contrast_ = without_nan(resample(level.contrast, grid));
  std::vector<Vec3d> places = distinctive_places(level, 450);
  std::vector<Int3> voxels;
  for (Vec3d& place : places) {
    voxels.push_back(nearest_voxel(inner.size, to_vec3(apply(inner.to_index(), place))) + margin);
    place = grid.position(voxels.back());
  }
  voxels_ = upload(device, voxels);
  positions_ = upload(device, places);
  tree_ = build_tree(positions_);
}

Buffer<Vec3> Keypoints::match(const Lung& moving, const Field& coarse) const {
  Device& device = tree_.device();
  const Index count = voxels_.size();
  const Volume warped = without_nan(warp(local_contrast(moving, spacing_), resample(coarse, contrast_.grid), NAN));
  Buffer<float> costs(device, count * labels);
  launch(device, compare_patches, count * search_side, contrast_.grid.size, voxels_, contrast_.values, warped.values,
         costs);

  const Nearest nearest = find_nearest(tree_, positions_, static_cast<int>(min<Index>(7, count)));
  Buffer<float> pooled(device, costs.size());
  launch(device, pool_costs, count, nearest.k, nearest.indices, costs, pooled);
  auto displacements = Buffer<Vec3>::zeros(device, count);
  launch(device, choose_displacements, count, 2e-4f, pooled, displacements);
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
  launch(moved.device(), displace_points, moved.size(), contrast_.grid.to_world.linear,
         averaged(nearest, points.size(), matches), moved);
  return moved;
}

}  // namespace fieldwalk::image
