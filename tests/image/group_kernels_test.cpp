// Runs the group kernels of `image` on little data, for Oclgrind to look for races.
#include "support/group_kernels.h"

#include "compute/launch.h"
#include "image/features/closest.h"
#include "image/features/icp.kernel.h"
#include "image/features/keypoints.kernel.h"
#include "image/metric/lncc.kernel.h"
#include "image/metric/mi.kernel.h"
#include "image/transform/spline.h"

namespace fieldwalk {
namespace {

void image_work(Device& device, Outputs& out) {
  Monitor monitor;
  const auto spline = image::ThinPlateSpline::fit(device, monitor, random_points(40, 1), random_points(40, 2), 0.1);
  out.add(download(spline.displacements(device, {{37, 3, 2}, {identity, {}}})).values);

  const Int3 size{48, 26, 26};
  const Buffer<float> scan = noise(device, Index{size.x} * size.y * size.z);
  Buffer<float> costs = noise(device, image::label_count);
  launch(device, image::compare_patches, 1, size, upload(device, std::array{ints3(12, 12, 12)}), scan, scan, costs);
  Buffer<float> pooled(device, image::label_count);
  launch(device, image::pool_costs, 1, 0, 1, Buffer<int>::zeros(device, FW_LANES), costs, pooled);
  auto displacements = Buffer<Vec3>::zeros(device, 1);
  launch(device, image::choose_displacements, 1, 0.01f, pooled, displacements);
  out.add(pooled.download());
  out.add(displacements.download());

  const Buffer<Vec3d> points = upload(device, random_points(40, 3));
  Buffer<int> closest;
  image::ClosestPoints(points, {}).find(upload(device, random_points(5, 4)), translation({}), closest);
  out.add(closest.download());
  Buffer<Vec4> parts(device, Index{40} * image::pair_parts);
  launch(device, image::sum_displacements, Index{2} * image::pair_parts, image::PairArgs{{}, 40, 64}, 4.0f, points,
         noise(device, Index{2} * image::pair_block_floats), parts);
  out.add(parts.download());

  const image::Cells cells{{12, 1, 1}, {40, 2, 2}};
  const GridMap map{{}, to_float(translation({})), cells.count, cells.voxels};
  Buffer<float> moments(device, Index{12} * image::moment_rows);
  launch(device, image::sum_moments, 2, map, cells, scan, costs, scan, moments);
  out.add(moments.download());
  Buffer<image::CellSums> totals(device, 12);
  launch(device, image::linearise_correlation, 2, map, cells, scan, costs, scan, scan, scan, totals);
  for (const image::CellSums& cell : totals.download()) out.add(std::array{cell.descent});

  auto counts = Buffer<float>::zeros(device, Index{2} * image::histogram_bins);
  launch(device, image::count_value_pairs, 2, 2, size, Int3{}, 5, scan, scan, scan, counts);
  out.add(counts.download());
}

ON_EVERY_DEVICE_AS(ImageGroupKernels, GroupKernelTest);

TEST_P(ImageGroupKernels, GiveWhatOneThreadDoes) { expect_as_on_one_thread(image_work, {"image"}); }

}  // namespace
}  // namespace fieldwalk
