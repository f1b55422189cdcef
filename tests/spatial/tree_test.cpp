#include "spatial/tree.h"

#include <numeric>

#include "spatial/morton.h"
#include "spatial/morton.shared.h"
#include "support/point_sets.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(Trees);

TEST_P(Trees, AWalkMeetsEveryPointOnceInsideAllItsBoxes) {
  for (int layout = 0; layout < int(Layout::count); ++layout) {
    const auto input = make_points(Layout(layout), 3000, 1);
    const Tree tree = build_tree(upload(device(), input), 8);
    const auto nodes = tree.nodes.download();
    const auto order = tree.order.download();
    int passed = 0;
    for (int at = 0; at >= 0; at = is_leaf(nodes[at]) ? nodes[at].next : nodes[at].more) {
      const Node node = nodes[at];
      for (int i = passed; i < passed + node.count; ++i) ASSERT_EQ(gap_squared(node, place_of(input[order[i]])), 0);
      ASSERT_EQ(is_leaf(node), node.count <= 8);
      if (!is_leaf(node)) continue;
      ASSERT_EQ(first_point(node), passed);
      passed += node.count;
    }
    EXPECT_EQ(passed, 3000);
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), 3000);
  }
}

/// The points come in clumps that only the last bits of their keys resolve, and that the larger size overfills.
TEST_P(Trees, PointsAreSortedByTheirWholeKeysAndThenAsTheyCame) {
  for (const int clump : {1, 40, 64, 65, 300}) {
    std::vector<Vec3d> points = random_points(3000, 5);
    const std::vector<Vec3d> centres = random_points(3000, 6);
    for (int i = 0; i < 3000; ++i) {
      const Vec3d corner = centres[i % (3000 / clump)] * 100.0;
      points[i] = vec3d(floor(corner.x), floor(corner.y), floor(corner.z)) / 128.0 + points[i] * 2e-6;
    }
    HostArray<int> expected(3000);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](int i) { return morton_key(points[i]); });
    EXPECT_EQ(sort_along_curve(upload(device(), points), 3000, Box{{0, 0, 0}, {1, 1, 1}}).order.download(), expected);
  }
}

TEST_P(Trees, AnOutlineIsWhereAWalkFirstMeetsSmallNodes) {
  for (const int count : {0, 5, 3000}) {
    const Tree tree = build_tree(upload(device(), make_points(Layout::outliers, max(count, 100), 1)).front(count), 8);
    const auto nodes = tree.nodes.download();
    for (const int parts : {1, 24, 5000}) {
      std::vector<int> expected;
      for (int at = 0; at >= 0 && count > 0;) {
        const bool stops = is_leaf(nodes[at]) || nodes[at].count <= count / parts;
        if (stops) expected.push_back(at);
        at = stops ? nodes[at].next : nodes[at].more;
      }
      EXPECT_THAT(outline_of(tree, parts).download(), testing::ElementsAreArray(expected));
    }
  }
}

TEST_P(Trees, OutliersAmongAMillionPointsDoNotLengthenAWalk) {
  const auto points_tested = [&](Layout layout) {
    const auto nodes = build_tree(upload(device(), make_points(layout, 1'000'000, 2))).nodes.download();
    Index tested = 0;
    for (const Vec3d& query : random_points(200, 3)) {
      for (int at = 0; (at = next_leaf_near(nodes.data(), at, place_of(query), 4e-4f)) >= 0; at = nodes[at].next)
        tested += nodes[at].count;
    }
    return tested;
  };
  EXPECT_LT(points_tested(Layout::outliers), 2 * points_tested(Layout::uniform));
}

TEST_P(Trees, APositionThatIsNotFiniteIsAnError) {
  auto points = random_points(100, 4);
  points[57].y = NAN;
  EXPECT_THROW(build_tree(upload(device(), points)), RunError);
}

}  // namespace
}  // namespace fieldwalk
