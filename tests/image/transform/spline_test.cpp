// The thin-plate spline: its fit, and its field against doubles.
#include "image/transform/spline.h"

#include "support/grids.h"
#include "support/testing.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(Spline);

const Vec3d centre{-40, 25, -1200};

std::vector<Vec3d> landmarks(Index count) {
  std::vector<Vec3d> points = random_points(count, 1);
  for (Vec3d& point : points) point = centre + (point - 0.5) * 150.0;
  return points;
}

std::vector<Vec3d> bent(std::vector<Vec3d> points) {
  for (Vec3d& point : points)
    point += vec3d(std::sin(point.z / 30), std::sin(point.x / 20), std::sin(point.y / 25)) * 8.0;
  return points;
}

double max_residual(const ThinPlateSpline& spline, const std::vector<Vec3d>& from, const std::vector<Vec3d>& to) {
  double largest = 0;
  for (std::size_t i = 0; i < from.size(); ++i) largest = max(largest, length(from[i] + spline.at(from[i]) - to[i]));
  return largest;
}

TEST_P(Spline, PassesThroughItsLandmarksAndMatchesDoublesOnAnObliqueGrid) {
  const std::vector<Vec3d> from = landmarks(300);
  const ThinPlateSpline spline = ThinPlateSpline::fit(device(), monitor, from, bent(from), 0);
  EXPECT_LT(max_residual(spline, from, bent(from)), 1e-9);
  const Grid grid = oblique_grid({23, 19, 13}, {6, 7, 11}, centre);
  const HostField field = download(spline.displacements(device(), grid));
  for (Index i = 0; i < grid.voxels(); ++i) {
    ASSERT_LT(length(to_vec3d(load_vector(field.values.data(), grid.size, grid.voxel(i))) -
                     spline.at(grid.position(grid.voxel(i)))),
              1e-3);
  }
}

TEST_P(Spline, ASmoothedFitSolvesItsEquationsEvenIfTheDeviceCannotHoldThem) {
  constexpr double smoothing = 7;
  for (const std::size_t bytes : {std::size_t{1} << 30, std::size_t{400} << 10}) {
    const MemoryCap cap(device(), bytes);
    const std::vector<Vec3d> from = landmarks(320);
    const std::vector<Vec3d> to = bent(from);
    const ThinPlateSpline spline = ThinPlateSpline::fit(device(), monitor, from, to, smoothing);
    Vec3d sum{}, moment{};
    for (std::size_t i = 0; i < from.size(); ++i) {
      ASSERT_LT(length(from[i] + spline.at(from[i]) - spline.weights[i] * smoothing - to[i]), 1e-9);
      sum += spline.weights[i];
      moment += spline.weights[i] * dot(from[i], {1, 2, 3});
    }
    EXPECT_LT(length(sum) + length(moment), 1e-9);
  }
}

TEST_P(Spline, AnAffineMapNeedsNoBending) {
  const Affine map{{{1.1, 0.2, 0}, {0, 0.9, 0.1}, {0.05, 0, 1}}, {3, 4, 5}};
  std::vector<Vec3d> to = landmarks(40);
  for (Vec3d& point : to) point = apply(map, point);
  const ThinPlateSpline spline = ThinPlateSpline::fit(device(), monitor, landmarks(40), to, 0);
  EXPECT_LT(length(spline.at({500, 0, 0}) - ThinPlateSpline::of(map).at({500, 0, 0})), 1e-8);
}

TEST_P(Spline, MoreSmoothingMissesTheLandmarksByMore) {
  const std::vector<Vec3d> from = landmarks(100);
  double before = 0;
  for (const double smoothing : {1, 10, 100, 1000}) {
    const double miss =
        max_residual(ThinPlateSpline::fit(device(), monitor, from, bent(from), smoothing), from, bent(from));
    EXPECT_GT(miss, std::exchange(before, miss));
  }
}

TEST_P(Spline, ALargeFitCanBeCancelledHalfWay) {
  const std::vector<Vec3d> from = landmarks(2100);
  monitor.on_progress = [](std::string_view /*task*/, double fraction) {
    if (fraction > 0.3) throw std::domain_error("cancelled");
  };
  EXPECT_THROW(ThinPlateSpline::fit(device(), monitor, from, bent(from), 0), std::domain_error);
}

TEST_P(Spline, SolvesRepeatedAndFlatLandmarksAndSaysSo) {
  std::vector<Vec3d> from = landmarks(30);
  for (Vec3d& point : from) point.z = 0.3 * point.x;
  from.push_back(from[4]);
  EXPECT_LT(max_residual(ThinPlateSpline::fit(device(), monitor, from, bent(from), 0), from, bent(from)), 1e-9);
  EXPECT_THAT(monitor.warnings(), testing::AllOf(warns_of("repeat"), warns_of("2 dimensions")));
  EXPECT_LT(max_residual(ThinPlateSpline::fit(device(), monitor, landmarks(1), bent(landmarks(1)), 0), landmarks(1),
                         bent(landmarks(1))),
            1e-9);
  EXPECT_THAT([&] { ThinPlateSpline::fit(device(), monitor, from, landmarks(3), 0); },
              is_refused("31 fixed", "3 moving"));
}

}  // namespace
}  // namespace fieldwalk::image
