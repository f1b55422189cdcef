#include "image/lung/segmentation.h"

#include <numeric>

#include "compute/launch.h"
#include "grid/regions.h"
#include "grid/smooth.h"
#include "grid/tiles.h"
#include "grid/warp.h"
#include "image/lung/lung.kernel.h"
#include "image/lung/sides.h"
#include "image/scan/scan.h"

namespace fieldwalk::image {
namespace {

/// In Hounsfield units, lungs and edges give many values far below 0. With 1024 added, soft tissue lies near 1024.
double water_level(const HostArray<float>& values) {
  Index balance = 0;
#pragma omp parallel for reduction(+ : balance)
  for (const float value : values) balance += int{value > 900 && value < 1150} - 10 * int{value > -950 && value < -500};
  return balance > 0 ? 1024 : 0;
}

/// Whether the grid's axis runs more from head to foot than across.
bool is_lengthwise(const Grid& grid, int axis) {
  const Matrix3 axes = transpose(grid.to_world.linear);
  return fabs(component(axes, axis).z) > 0.7 * length(component(axes, axis));
}

/// Which regions of air are lungs. A lung may touch the border, but the air around the body is bounded by the grid's
/// sides or by padding about as much as by skin. Gas in the gut is too small.
std::vector<bool> choose_lungs(const Grid& grid, const Regions& regions, const HostArray<float>& values, double water) {
  struct Tally {
    double voxels = 0, faces = 0, open_faces = 0;
  };
  std::vector<std::vector<Tally>> of_slices(grid.size.z, std::vector<Tally>(regions.count + 1));
  const std::array lengthwise{is_lengthwise(grid, 0), is_lengthwise(grid, 1), is_lengthwise(grid, 2)};
  for_each_voxel(grid, [&](Index i, Int3 voxel) {
    if (regions.labels[i] == 0) return;
    Tally& tally = of_slices[voxel.z][regions.labels[i]];
    const bool is_padding = !(values[i] > water + padding_below_water);
    tally.voxels += is_padding ? 0 : 1;
    for_each_face(grid, i, voxel, [&](int axis, Index next) {
      const bool is_open = next < 0 ? !lengthwise[axis] : is_padding && values[next] > water + padding_below_water;
      tally.open_faces += is_open ? 1 : 0;
      tally.faces += is_open || (next >= 0 && regions.labels[next] == 0) ? 1 : 0;
    });
  });
  std::vector<Tally> tallies(regions.count + 1);
  for (const std::vector<Tally>& slice : of_slices) {
    std::ranges::transform(slice, tallies, tallies.begin(), [](Tally a, Tally b) {
      return Tally{a.voxels + b.voxels, a.faces + b.faces, a.open_faces + b.open_faces};
    });
  }
  for (Tally& tally : tallies) tally.voxels *= tally.open_faces < 0.2 * tally.faces ? 1 : 0;
  const double largest = std::ranges::max(tallies, {}, &Tally::voxels).voxels;
  constexpr double min_lung_volume = 50e3;
  if (largest * grid.voxel_volume() < min_lung_volume) {
    throw InputError(
        "no lung was found: no 50 ml of air lie within a body. Is it a chest CT in Hounsfield units? If so, give a "
        "mask");
  }
  std::vector<bool> is_lung(tallies.size());
  for (std::size_t label = 0; label < tallies.size(); ++label) is_lung[label] = tallies[label].voxels > 0.15 * largest;
  return is_lung;
}

/// Adds the vessels: first the grooves that smoothing closes, and then all that is enclosed.
HostVolume fill_vessels(Device& device, HostVolume lungs) {
  const HostArray<float> blurred = smooth(upload(device, lungs), 3.0 / lungs.grid.spacing()).values.download();
  const Regions rest = find_regions(lungs.grid, [&](Index i) { return lungs.values[i] == 0 && blurred[i] < 0.55f; });
  std::vector<bool> is_outside(rest.count + 1);
  const Int3 last = lungs.grid.size - 1;
  for (int z = 0; z <= last.z; ++z) {
    for (int y = 0; y <= last.y; ++y) {
      const bool is_on_border = z == 0 || z == last.z || y == 0 || y == last.y;
      for (int x = 0; x <= last.x; x += is_on_border ? 1 : max(last.x, 1))
        is_outside[rest.labels[voxel_index(lungs.grid.size, {x, y, z})]] = true;
    }
  }
  is_outside[0] = false;
  for_each_voxel(lungs.grid, [&](Index i, Int3 /*voxel*/) { lungs.values[i] = is_outside[rest.labels[i]] ? 0 : 1; });
  return lungs;
}

/// Gives each voxel of the mask its side. Where the lungs touch, they meet as they grow from either side of the
/// midline.
Regions split_into_sides(const HostVolume& lungs, const Midline& midline) {
  const Grid& grid = lungs.grid;
  Regions sides{HostArray<int>(grid.voxels()), 2};
  for_each_voxel(grid, [&](Index i, Int3 voxel) {
    const bool is_sure = lungs.values[i] != 0 && fabs(grid.position(voxel).x - midline.x) > 25;
    sides.labels[i] = is_sure ? midline.side_of(grid.position(voxel)) : 0;
  });
  grow_regions(sides, grid, 30, [&](Index i) { return lungs.values[i] != 0; });
  for_each_voxel(grid, [&](Index i, Int3 voxel) {
    if (lungs.values[i] != 0 && sides.labels[i] == 0) sides.labels[i] = midline.side_of(grid.position(voxel));
  });
  return sides;
}

/// The voxels that belong, on the part of the grid that holds them with a voxel to spare.
template <class Predicate>
std::optional<Volume> cropped_mask(Device& device, const Grid& grid, const Predicate& belongs) {
  std::vector<Int3> lows(grid.size.z, grid.size), highs(grid.size.z, {-1, -1, -1});
  for_each_voxel(grid, [&](Index i, Int3 voxel) {
    if (!belongs(i, voxel)) return;
    // Threads share the lines of the cache that these lie in, so they are written only when they change.
    if (const Int3 low = min(lows[voxel.z], voxel); low != lows[voxel.z]) lows[voxel.z] = low;
    if (const Int3 high = max(highs[voxel.z], voxel); high != highs[voxel.z]) highs[voxel.z] = high;
  });
  const Int3 low = std::accumulate(lows.begin(), lows.end(), lows[0], [](Int3 a, Int3 b) { return min(a, b); });
  const Int3 high = std::accumulate(highs.begin(), highs.end(), highs[0], [](Int3 a, Int3 b) { return max(a, b); });
  if (high.x < 0) return {};
  const VoxelBox box = box_within(grid.size, low - 1, high + 1);
  HostVolume mask{grid.window(box.first, box.size), HostArray<float>(voxel_count(box.size))};
  for_each_voxel(mask.grid, [&](Index i, Int3 voxel) {
    mask.values[i] = belongs(voxel_index(grid.size, box.first + voxel), box.first + voxel) ? 1.0f : 0.0f;
  });
  return upload(device, mask);
}

/// Adds the tumours at a lung's wall.
Volume close_hollows(const Volume& lung) {
  // A ball this large enters the hollows of the heart and the diaphragm, but not those that most tumours make.
  constexpr double radius = 30;
  const Grid grid = lung.grid.coarsened(3);
  const Int3 margin = truncated(to_vec3(radius / grid.spacing())) + 2;
  return resample(close_mask(resample(lung, grid.window(-margin, grid.size + margin * 2), 0), radius), grid);
}

void paint(Volume& labels, const Volume& mask, int label, float level) {
  in_tiles({labels.grid}, {sampling(mask, labels.grid), updating(labels)}, [&](const Tile& tile, auto&... buffers) {
    launch(labels.values.device(), paint_label, tile.size, tile.map, static_cast<float>(label), level, buffers...);
  });
}

}  // namespace

Volume segment_lungs(const Volume& scan) {
  constexpr double spacing = 2;
  Device& device = scan.values.device();
  const Grid grid = scan.grid.coarsened(spacing);
  const HostArray<float> values = resample(scan, grid).values.download();
  const double water = water_level(values);
  const Volume air = shrink(threshold(scan, water - 400, 1, 0), grid);

  // Only wide spaces start regions, so that airways and thin leaks do not join the lungs to the air outside.
  const HostArray<float> width = smooth(air, 4.0 / grid.spacing()).values.download();
  Regions regions = find_regions(grid, [&](Index i) { return width[i] > 0.8f; });
  const std::vector<bool> is_lung = choose_lungs(grid, regions, values, water);
  const HostArray<float> air_fractions = air.values.download();
  grow_regions(regions, grid, static_cast<int>(24 / spacing), [&](Index i) { return air_fractions[i] > 0.5f; });

  HostVolume lungs{grid, HostArray<float>(grid.voxels())};
  for_each_voxel(grid, [&](Index i, Int3 /*voxel*/) { lungs.values[i] = is_lung[regions.labels[i]] ? 1 : 0; });
  lungs = fill_vessels(device, std::move(lungs));
  const Midline midline = midline_of(lungs);
  const Regions sides = split_into_sides(lungs, midline);
  Volume labels{scan.grid, Voxels::zeros(device, scan.grid.voxels())};
  for (const int side : {right_lung, left_lung}) {
    // The trachea lies on the midline, and the tissue between it and a lung is no hollow.
    const auto is_lateral = [&](Index i, Int3 voxel) {
      return sides.labels[i] == side && fabs(grid.position(voxel).x - midline.x) > 20;
    };
    // The closing is coarser, so only its inside counts.
    if (const auto lung = cropped_mask(device, grid, is_lateral)) paint(labels, close_hollows(*lung), side, 0.9f);
  }
  for (const int side : {right_lung, left_lung}) {
    if (const auto lung = cropped_mask(device, grid, [&](Index i, Int3 /*voxel*/) { return sides.labels[i] == side; }))
      paint(labels, *lung, side, 0.5f);
  }
  return labels;
}

}  // namespace fieldwalk::image
