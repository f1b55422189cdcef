// The search for closest points and non-rigid ICP, against brute force in doubles.
#include "image/features/icp.h"

#include "spatial/morton.h"
#include "support/testing.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(Icp);

const Vec3d far_centre{-40, 25, -1200};

/// In Morton order.
Buffer<Vec3d> on_ellipsoid(Device& device, Index count, Vec3d radii, Uint64 seed) {
  std::vector<Vec3d> points = random_points(count, seed);
  for (Vec3d& point : points) point = far_centre + (point - 0.5) * radii / length(point - 0.5);
  return sort_along_curve(upload(device, points), 32).points;
}

Index closest_among(std::span<const Vec3d> points, Vec3d query) {
  const auto squared = [&](Vec3d point) { return dot(point - query, point - query); };
  return std::ranges::min_element(points, {}, squared) - points.begin();
}

TEST_P(Icp, FindsTheClosestPointFromAnyGuess) {
  const Buffer<Vec3d> queries = on_ellipsoid(device(), 70, {70, 80, 90}, 1);
  const HostArray<Vec3d> places = queries.download();
  for (const Index count : {1, 32, 1025, 40'000}) {
    const Buffer<Vec3d> points = on_ellipsoid(device(), count, {60, 90, 100}, 2);
    const HostArray<Vec3d> all = points.download();
    const ClosestPoints search(points, far_centre);
    Buffer<int> closest;
    for (const Vec3d shift : {vec3d(0, 0, 0), vec3d(1, 0, 1), vec3d(-90, 300, 0)}) {
      search.find(queries, translation(shift), closest);
      const HostArray<int> found = closest.download();
      for (std::size_t i = 0; i < places.size(); ++i) {
        const Vec3d query = places[i] + shift;
        ASSERT_NEAR(length(all.at(found[i]) - query), length(all[closest_among(all, query)] - query), 1e-4) << count;
      }
    }
  }
}

Surface surface_of(Buffer<Vec3d> points) {
  Surface surface;
  surface.closest = {points, far_centre};
  surface.samples = points.clone();
  surface.vertices = std::move(points);
  return surface;
}

TEST_P(Icp, MovesPointsByTheSmoothedDisplacementsOfAllPairs) {
  constexpr double sigma = 12;
  const Surface fixed = surface_of(on_ellipsoid(device(), 300, {60, 70, 80}, 1));
  const Surface moving = surface_of(on_ellipsoid(device(), 410, {65, 68, 90}, 2));
  const HostArray<Vec3d> targets = moving.samples.download();
  HostArray<Vec3d> expected = fixed.samples.download();
  for (int iteration = 0; iteration < 8; ++iteration) {
    std::vector<std::pair<Vec3d, Vec3d>> pairs;
    for (const Vec3d& point : expected) pairs.emplace_back(point, targets[closest_among(targets, point)]);
    for (const Vec3d& target : targets) pairs.emplace_back(expected[closest_among(expected, target)], target);
    for (Vec3d& point : expected) {
      Vec3d sum{};
      double total = 1e-3;
      for (const auto& [from, to] : pairs) {
        const double weight = std::pow(max(1 - dot(from - point, from - point) / (16 * sigma * sigma), 0.0), 8);
        sum += (to - from) * weight;
        total += weight;
      }
      point += sum / total;
    }
  }
  const HostArray<Vec3d> found = non_rigid_icp(fixed, moving, fixed.samples.clone(), std::array{sigma}).download();
  for (std::size_t i = 0; i < found.size(); ++i) ASSERT_LT(length(found[i] - expected[i]), 1e-3) << i;
}

}  // namespace
}  // namespace fieldwalk::image
