#include "image/lung/sides.h"

#include <map>

#include "base/statistics.h"

namespace fieldwalk::image {

Midline midline_of(const HostVolume& lungs) {
  const Grid& grid = lungs.grid;
  std::vector<double> across, heights;
  for (Index i = 0; i < grid.voxels(); i += sample_stride(grid.voxels(), 200'000)) {
    if (!(lungs.values[i] > 0.5f)) continue;
    const Vec3d position = grid.position(grid.voxel(i));
    across.push_back(position.x);
    heights.push_back(position.z);
  }
  if (across.empty()) return {INFINITY};
  // A whole number of voxels, so that no slab holds more planes of them than another.
  const double voxel = largest_component(to_vec3(fabs(grid.to_world.linear.x)));
  const double slab = voxel * std::ceil(8 / voxel);
  const double start = percentile(across, 0) - voxel / 2;
  const auto slab_of = [&](double x) { return static_cast<int>((x - start) / slab); };
  std::map<int, int> counts;
  for (const double x : across) ++counts[slab_of(x)];
  const int first = slab_of(percentile(across, 15));
  const int last = slab_of(percentile(across, 85));
  int thinnest = first;
  for (int i = first; i <= last; ++i) thinnest = counts[i] < counts[thinnest] ? i : thinnest;
  std::array<int, 2> thickest{};
  for (const auto& [i, count] : counts)
    thickest.at(i > thinnest ? 1 : 0) = max(thickest.at(i > thinnest ? 1 : 0), count);
  if (2 * counts[thinnest] < min(thickest[0], thickest[1])) return {start + slab * (thinnest + 0.5)};
  return {covariance_of(across, heights) > 0 ? INFINITY : -INFINITY};
}

}  // namespace fieldwalk::image
