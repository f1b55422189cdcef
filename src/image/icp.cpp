#include "image/icp.h"

#include <Eigen/Cholesky>

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "image/icp.kernel.h"
#include "spatial/search.h"

namespace fieldwalk::image {
namespace {

using Moments = Eigen::Matrix<double, 4, pair_terms, Eigen::RowMajor>;

Moments mean_products(const Buffer<Vec3d>& from, const Buffer<Vec3d>& to) {
  Buffer<double> rows(from.device(), product_rows * from.size());
  launch(from.device(), list_products, from.size(), from.size(), from, to, rows);
  return Moments(reduce_rows(rows, Reduction::sum, product_rows).data()) / static_cast<double>(from.size());
}

Affine least_squares(const Moments& moments) {
  const Eigen::Matrix<double, 4, 3> solution = moments.leftCols<4>().ldlt().solve(moments.rightCols<3>());
  const auto row = [&](int i) { return vec3d(solution(i, 0), solution(i, 1), solution(i, 2)); };
  return {transpose({row(1), row(2), row(3)}), row(0)};
}

/// The map from points of mean 0 and variance 1 along each axis to points with the surface's.
Affine spread_of(const Surface& surface) {
  const Moments moments = mean_products(surface.samples, surface.samples);
  const auto deviation = [&](int i) { return sqrt(moments(i, i) - moments(0, i) * moments(0, i)); };
  return {diagonal({deviation(1), deviation(2), deviation(3)}), {moments(0, 1), moments(0, 2), moments(0, 3)}};
}

/// About the farthest that two maps put a point of the surface apart.
double largest_change(const Affine& before, const Affine& after, const Affine& spread) {
  double largest = 0;
  for (const Vec3d corner : {vec3d(2, 2, 2), vec3d(2, -2, -2), vec3d(-2, 2, -2), vec3d(-2, -2, 2)}) {
    largest = max(largest, length(apply(after * spread, corner) - apply(before * spread, corner)));
  }
  return largest;
}

}  // namespace

Affine align_by_icp(const Surface& fixed, const Surface& moving) {
  const Affine spread = spread_of(fixed);
  Affine map = spread_of(moving) * inverse(spread);
  for (int iteration = 0; iteration < 60; ++iteration) {
    const Moments forward = mean_products(fixed.samples, closest_on(moving, map_points(map, fixed.samples)));
    const Moments backward = mean_products(closest_on(fixed, map_points(inverse(map), moving.samples)), moving.samples);
    const Affine before = std::exchange(map, least_squares(forward + backward));
    if (!(determinant(map.linear) > 1e-6))
      throw InputError("no affine map takes one mask to the other; do both show the lungs?");
    if (largest_change(before, map, spread) < 0.02) break;
  }
  return map;
}

}  // namespace fieldwalk::image
