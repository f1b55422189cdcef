#include "geo/data/coarse_to_fine.h"

#include <algorithm>

#include "base/box.h"
#include "compute/random.shared.h"

namespace fieldwalk::geo {
namespace {

struct RankedPoint {
  Vec3d position;
  int number;
  int level = -1;
};

/// Each cell is stood for by one point, nearest its middle. A half that does not inherit that point chooses its own.
void assign_levels(std::span<RankedPoint> points, const Box& cell, int level) {
  if (points.empty()) return;
  if (std::ranges::all_of(points, [](const RankedPoint& point) { return point.level < 0; })) {
    const auto from_middle = [middle = cell.centre()](const RankedPoint& point) {
      return std::pair{dot(point.position - middle, point.position - middle), point.number};
    };
    std::ranges::min_element(points, {}, from_middle)->level = level;
  }
  constexpr int deepest = 120;  // Only points that coincide get this far.
  if (points.size() == 1 || level == deepest) {
    for (RankedPoint& point : points) point.level = point.level < 0 ? deepest : point.level;
    return;
  }
  const Vec3d sides = cell.sides();
  int axis = 0;
  while (component(sides, axis) < cell.longest_side()) ++axis;
  const double middle = component(cell.low, axis) + component(sides, axis) / 2;
  const auto is_below = [&](const RankedPoint& point) { return component(point.position, axis) < middle; };
  const auto below = std::ranges::partition(points, is_below).begin() - points.begin();
  Box lower = cell;
  Box upper = cell;
  component(lower.high, axis) = component(upper.low, axis) = middle;
  const std::span first_half = points.first(below);
  if (first_half.size() > 1000) {
#pragma omp task firstprivate(first_half, lower, level)
    assign_levels(first_half, lower, level + 1);
  } else {
    assign_levels(first_half, lower, level + 1);
  }
  assign_levels(points.subspan(below), upper, level + 1);
}

}  // namespace

std::vector<int> coarse_to_fine(std::span<const Vec3d> points, const Matrix3& to_unit_ball) {
  std::vector<RankedPoint> ranked(points.size());
  Box box;
  for (int i = 0; i < std::ssize(points); ++i) {
    ranked[i] = {multiply(to_unit_ball, points[i] - points[0]), i};
    box.include(ranked[i].position);
  }
#pragma omp parallel if (ranked.size() > 4000)
#pragma omp single
  assign_levels(ranked, box, 0);
  std::vector<std::pair<Uint64, int>> keys(points.size());
  std::ranges::transform(ranked, keys.begin(), [](const RankedPoint& point) {
    return std::pair{static_cast<Uint64>(point.level) << 32 | philox(0, point.number, 0).a, point.number};
  });
  std::ranges::sort(keys);
  std::vector<int> order(points.size());
  std::ranges::transform(keys, order.begin(), &std::pair<Uint64, int>::second);
  return order;
}

}  // namespace fieldwalk::geo
