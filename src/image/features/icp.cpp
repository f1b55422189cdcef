#include "image/features/icp.h"

#include <Eigen/Cholesky>

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "image/features/icp.kernel.h"

namespace fieldwalk::image {
namespace {

using Moments = Eigen::Matrix<double, 4, pair_terms, Eigen::RowMajor>;

Moments mean_products(const Surface& source, const Buffer<Vec3d>& from, const Surface& target,
                      const Buffer<Vec3d>& to) {
  Buffer<double> rows(from.device(), product_rows * from.size());
  launch(from.device(), list_products, from.size(), from.size(), source.cut_count(), source.cuts, target.cut_count(),
         target.cuts, from, to, rows);
  return Moments(reduce_rows(rows, Reduction::sum, product_rows).data()) / static_cast<double>(from.size());
}

Affine least_squares(const Moments& moments) {
  const Eigen::Matrix<double, 4, 3> solution = moments.leftCols<4>().ldlt().solve(moments.rightCols<3>());
  const auto row = [&](int i) { return vec3d(solution(i, 0), solution(i, 1), solution(i, 2)); };
  return {transpose({row(1), row(2), row(3)}), row(0)};
}

/// The map from points of mean 0 and variance 1 along each axis to points with the surface's.
Affine moments_map(const Surface& surface) {
  Moments moments = mean_products(surface, surface.samples, surface, surface.samples);
  moments /= double{moments(0, 0)};
  const auto deviation = [&](int i) { return sqrt(moments(i, i) - moments(0, i) * moments(0, i)); };
  return {diagonal({deviation(1), deviation(2), deviation(3)}), {moments(0, 1), moments(0, 2), moments(0, 3)}};
}

/// Matches the surfaces' centroids and standard deviations. Along an axis on which either is cut short, the others give
/// the scale.
Affine match_moments(const Surface& fixed, const Surface& moving) {
  const Affine from = moments_map(fixed);
  const Affine to = moments_map(moving);
  Vec3d reliability{1, 1, 1};
  for (const Surface* surface : {&fixed, &moving}) {
    for (const CutFace& cut : surface->cuts.download())
      reliability *= 1.0 - cut.outward * cut.outward * min(20 * cut.fraction, 0.99);
  }
  const Vec3d scales = multiply(to.linear * inverse(from.linear), {1, 1, 1});
  const double mean_scale = dot(scales, reliability) / (reliability.x + reliability.y + reliability.z);
  return Affine{diagonal(mean_scale + (scales - mean_scale) * reliability), to.offset} * translation(-from.offset);
}

/// About the farthest that two maps put a point of the surface apart.
double largest_change(const Affine& before, const Affine& after, const Affine& from_unit) {
  double largest = 0;
  for (const Vec3d corner : {vec3d(2, 2, 2), vec3d(2, -2, -2), vec3d(-2, 2, -2), vec3d(-2, -2, 2)}) {
    largest = max(largest, length(apply(after * from_unit, corner) - apply(before * from_unit, corner)));
  }
  return largest;
}

}  // namespace

Affine affine_icp(const Surface& fixed, const Surface& moving, const std::optional<Affine>& start) {
  const Affine from_unit = moments_map(fixed);
  Affine map = start ? *start : match_moments(fixed, moving);
  Buffer<int> on_moving, on_fixed;
  for (int iteration = 0; iteration < 60; ++iteration) {
    moving.closest.find(fixed.samples, map, on_moving);
    fixed.closest.find(moving.samples, inverse(map), on_fixed);
    const Moments forward = mean_products(fixed, fixed.samples, moving, gather(moving.vertices, on_moving));
    const Moments backward = mean_products(fixed, gather(fixed.vertices, on_fixed), moving, moving.samples);
    const Affine before = std::exchange(map, least_squares(forward + backward));
    if (!(determinant(map.linear) > 1e-6))
      throw InputError("no affine map takes one mask to the other; do both show the lungs?");
    if (largest_change(before, map, from_unit) < 0.02) break;
  }
  return map;
}

Buffer<Vec3d> non_rigid_icp(const Surface& fixed, const Surface& moving, Buffer<Vec3d> moved,
                            std::span<const double> scales) {
  constexpr int iterations_per_scale = 8;
  Device& device = moved.device();
  const PairArgs args{moving.closest.centre(), moved.size(), moved.size() + moving.samples.size(), fixed.cut_count(),
                      moving.cut_count()};
  const Index blocks = ceil_div(args.pairs, FW_LANES);
  Buffer<float> pairs(device, blocks * pair_block_floats);
  Buffer<Vec4> parts(device, moved.size() * pair_parts);
  Buffer<int> on_moving, on_moved;
  for (const double sigma : scales) {
    for (int iteration = 0; iteration < iterations_per_scale; ++iteration) {
      moving.closest.find(moved, translation({}), on_moving);
      ClosestPoints(moved, args.centre).find(moving.samples, translation({}), on_moved);
      launch(device, list_point_pairs, blocks * FW_LANES, args, fixed.cuts, moving.cuts, fixed.samples, moved,
             moving.vertices, on_moving, moving.samples, on_moved, pairs);
      launch(device, sum_displacements, ceil_div(moved.size(), FW_LANES) * pair_parts, args,
             static_cast<float>(1 / (16 * sigma * sigma)), moved, pairs, parts);
      launch(device, apply_mean_displacements, moved.size(), moved.size(), parts, moved);
    }
  }
  return moved;
}

}  // namespace fieldwalk::image
