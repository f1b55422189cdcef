#include "spatial/tree.h"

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
