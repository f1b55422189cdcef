// Desurveying, compositing, declustering, top cuts and transforms, against cases worked by hand.
#include "base/statistics.h"
#include "compute/random.h"
#include "geo/data/coarse_to_fine.h"
#include "geo/data/declustering.h"
#include "geo/data/drillholes.h"
#include "geo/data/normal_score.h"
#include "geo/data/orientation.h"
#include "geo/data/volume_of_influence.h"
#include "geo/simulation/transform.h"
#include "support/testing.h"

namespace fieldwalk::geo {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

ON_EVERY_DEVICE(Preparation);

const Vec3d down{0, 0, -1};

TEST(Desurvey, FollowsACircleAndGoesStraightBeyondIt) {
  const double radius = 100;
  const Trace trace({5, 6, 7}, {{10, down}, {10 + radius * FW_PI / 2, direction_of(90, 0)}});
  EXPECT_LT(length(trace.position(4) - vec3d(5, 6, 3)), 1e-12);
  for (const double angle : {0.0, 0.3, 1.0, FW_PI / 2}) {
    const Vec3d on_circle = vec3d(5, 6, -3) + vec3d(1 - std::cos(angle), 0, -std::sin(angle)) * radius;
    EXPECT_LT(length(trace.position(10 + radius * angle) - on_circle), 1e-9);
  }
  EXPECT_LT(length(trace.position(30 + radius * FW_PI / 2) - vec3d(125, 6, -103)), 1e-9);
  EXPECT_THAT([] { Trace({}, {{0, down}, {9, -down}}); }, is_refused("turns right round"));
}

TEST(Compositing, WeighsByLengthAndTreatsGapsAsAsked) {
  const std::vector<Drillhole> holes{{"A", {}, {{0, down}}, {{0, 4, 1.0}, {4, 12, 2.0}, {12, 18, {}}, {22, 27, 4.0}}}};
  const Samples ignoring = composite(holes, {10, 0.5, Unassayed::ignore}).samples;
  EXPECT_THAT(ignoring.values(), Pointwise(DoubleNear(1e-12), {1.6, 4.0}));
  EXPECT_THAT(ignoring.positions, ElementsAre(vec3d(0, 0, -5), vec3d(0, 0, -25)));
  EXPECT_THAT(composite(holes, {10, 0.5, Unassayed::zero}).samples.values(),
              Pointwise(DoubleNear(1e-12), {1.6, 0.4, 20.0 / 7}));
  EXPECT_EQ(unassayed_length(holes), 10);
  EXPECT_EQ(trace_points(holes).back().depth, 27);
}

TEST(Compositing, CountsAnOverlapsLengthOnce) {
  const std::vector<Drillhole> holes{{"A", {}, {{0, down}}, {{0, 3, 1.0}, {0, 3, 2.0}, {10, 20, 5.0}}}};
  EXPECT_THAT(composite(holes, {10, 0.5}).samples.values(), ElementsAre(5));
  EXPECT_THAT(composite(holes, {10, 0.3}).samples.values(), ElementsAre(1.5, 5));
}

TEST(Declustering, DividesACellsWeightAmongItsSamples) {
  const Samples samples{{{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}, {50, 0, 0}}, {{9, 9, 9, 1}}};
  EXPECT_THAT(declustering_weights(samples, 10, 1), Pointwise(DoubleNear(1e-12), {2.0 / 3, 2.0 / 3, 2.0 / 3, 2.0}));
  EXPECT_THAT(declustering_weights(samples, 0, 5), testing::Each(1));
  EXPECT_NEAR(
      weighted_mean(samples.values(), declustering_weights(samples, scan_declustering_cells(samples, 50, 5).choice, 5)),
      5, 1e-9);
}

TEST(NormalScore, QuantileInvertsTheDistribution) {
  for (const double x : {-7.0, -2.5, -0.1, 0.0, 1.0, 4.0})
    EXPECT_NEAR(normal_quantile(std::erfc(-x / sqrt(2.0)) / 2), x, 1e-9);
}

TEST_P(Preparation, TiedSamplesRankByTheirSurroundings) {
  Samples samples;
  for (int i = 0; i < 100; ++i) {
    samples.positions.push_back(vec3d(i, 0, 0));
    samples.values().push_back(i % 10 == 5 ? 0 : 200 - i);
  }
  const std::vector<double> scores = normal_scores(device(), samples, std::vector<double>(100, 1));
  EXPECT_NEAR(scores[0], normal_quantile(0.995), 1e-12);
  for (int i = 25; i < 90; i += 10) EXPECT_LT(scores[i], scores[i - 10]);
}

TEST_P(Preparation, CoincidentSamplesAreAveragedWithAWarning) {
  const Samples merged =
      merge_coincident(device(), monitor, {{{2e6, 0, 0}, {2e6, 1, 0}, {2e6, 0.0005, 0}}, {{1, 7, 2}, {NAN, NAN, 4}}});
  EXPECT_THAT(merged.values(), ElementsAre(1.5, 7));
  EXPECT_THAT(merged.values(1), ElementsAre(4, testing::IsNan()));
  EXPECT_THAT(monitor.warnings(), warns_of("averaged"));
}

TEST(Compositing, StartsAgainAtEachContact) {
  const std::vector<Drillhole> holes{{"A", {}, {{0, down}}, {{0, 12, 1.0}, {12, 30, 5.0}}, {{0, 16, 1}, {16, 30, 0}}}};
  const Composites composites = composite(holes, {.length = 10, .is_zoned = true});
  EXPECT_THAT(composites.samples.values(), Pointwise(DoubleNear(1e-12), {1.0, 22.0 / 6, 5.0}));
  EXPECT_THAT(composites.samples.positions, ElementsAre(vec3d(0, 0, -5), vec3d(0, 0, -13), vec3d(0, 0, -23)));
  EXPECT_THAT(composites.samples.domains, ElementsAre(1, 1, 0));
  EXPECT_THAT(composites.samples.lengths, ElementsAre(10, 6, 14));
}

TEST(Compositing, ThinZonesAndResidualsKeepTheirMetal) {
  RandomStream random(4);
  for (int trial = 0; trial < 200; ++trial) {
    Drillhole hole{"A", {}, {{0, down}}};
    double metal = 0;
    while (hole.depth() < 30) {
      const double depth = hole.depth();
      const double grade = random.uniform();
      metal += grade * (hole.intervals.emplace_back(depth, depth + random.uniform(0.1, 3), grade).to - depth);
    }
    double top = 0;
    while (top < hole.depth())
      top = hole.zones.emplace_back(top, min(hole.depth(), top + random.uniform(0.05, 7)), 0).to;
    const Composites found = composite({hole}, {.length = 2, .min_fraction = random.uniform(), .is_zoned = true});
    const Samples& samples = found.samples;
    ASSERT_NEAR(std::inner_product(samples.lengths.begin(), samples.lengths.end(), samples.values().begin(), 0.0),
                metal, 1e-9);
    ASSERT_NEAR(found.assayed.metal, metal, 1e-9);
  }
}

TEST(Compositing, WeighsByMassWhereThereAreDensities) {
  const std::vector<Drillhole> grades{
      {"A", {}, {{0, down}}, {{0, 1, 0.0}, {1, 2, 40.0}, {2, 3, 10.0}, {3, 4, 1.0}, {4, 6, 4.0}}}};
  const std::vector<Drillhole> densities{{"A", {}, {{0, down}}, {{0, 1, 2.5}, {1, 2, 4.5}, {2, 3, {}}}}};
  EXPECT_THAT(
      composite(grades, {.length = 3, .densities = [&](int /*domain*/) { return &densities; }}).samples.values(),
      Pointwise(DoubleNear(1e-12), {(40 * 4.5 + 10 * 3.5) / 10.5, 3.0}));
}

/// Holes of ten samples, 2 apart.
std::vector<Vec3d> holes_at(const std::vector<Vec3d>& collars, Vec3d direction = down) {
  std::vector<Vec3d> positions;
  for (const Vec3d& collar : collars) {
    for (int i = 0; i < 10; ++i) positions.push_back(collar + direction * (2.0 * i));
  }
  return positions;
}

std::vector<Vec3d> square_pattern(int side, double azimuth) {
  std::vector<Vec3d> collars;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      collars.push_back(vec3d(6e5, 8e6, 0) + multiply(grid_axes({azimuth, 0, 0}), vec3d(column, row, 0) * 50.0));
  }
  return collars;
}

TEST_P(Preparation, EvenDrillingWeighsEvenlyAtAnyAzimuthAndDepth) {
  for (const double azimuth : {0.0, 33.0}) {
    const SampledVolume found = sampled_volume(device(), holes_at(square_pattern(6, azimuth)));
    EXPECT_NEAR(found.volume, 300 * 300 * 20, 0.06 * 300 * 300 * 20);
    std::vector<double> by_hole(36);
    std::vector<double> by_depth(10);
    for (int i = 0; i < 360; ++i) {
      by_hole[i / 10] += found.probe_counts[i] / mean(found.probe_counts) / 10;
      by_depth[i % 10] += found.probe_counts[i] / mean(found.probe_counts) / 36;
    }
    EXPECT_THAT(by_hole, testing::Each(DoubleNear(1, 0.25)));
    EXPECT_THAT(by_depth, testing::Each(DoubleNear(1, 0.06)));
  }
}

TEST_P(Preparation, AClusterSharesOneHolesRockAndOnlyTheDomainCounts) {
  std::vector<Vec3d> collars = square_pattern(5, 0);
  for (const Vec3d step : {vec3d(1, 0, 0), vec3d(0, 1, 0), vec3d(-1, -1, 0)}) collars.push_back(collars[12] + step);
  const auto rock_of = [](const SampledVolume& found, std::initializer_list<Index> holes) {
    double count = 0;
    for (const Index hole : holes) count += mean(std::span(found.probe_counts).subspan(10 * hole, 10));
    return count;
  };
  const SampledVolume all = sampled_volume(device(), holes_at(collars));
  EXPECT_NEAR(rock_of(all, {12, 25, 26, 27}) / rock_of(all, {6}), 1, 0.15);
  const SampledVolume east = sampled_volume(device(), holes_at(collars), [&](std::vector<Vec3d> points) {
    std::erase_if(points, [&](Vec3d point) { return point.x < collars[6].x; });
    return points;
  });
  EXPECT_NEAR(rock_of(east, {6}) / rock_of(east, {8}), 0.5, 0.08);
}

TEST_P(Preparation, OneInclinedHoleOrOneSampleStillGetsWeights) {
  const std::vector<double> counts =
      sampled_volume(device(), holes_at({{6e5, 8e6, 0}}, direction_of(40, -55))).probe_counts;
  EXPECT_THAT(counts, testing::Each(DoubleNear(mean(counts), 0.2 * mean(counts))));
  EXPECT_THAT(sampled_volume(device(), {{1, 2, 3}}).probe_counts, ElementsAre(testing::Gt(0)));
}

TEST(SpatialOutliers, AreFewAndFarBeyondTheRest) {
  std::vector<Vec3d> collars = square_pattern(4, 0);
  collars.push_back(collars[0] - vec3d(350, 0, 0));
  EXPECT_THAT(find_spatial_outliers(holes_at(collars)), testing::IsEmpty());
  std::swap(collars[1].x, collars[1].y);
  EXPECT_THAT(find_spatial_outliers(holes_at(collars)), ElementsAre(10, 11, 12, 13, 14, 15, 16, 17, 18, 19));
  EXPECT_THAT(find_spatial_outliers(holes_at({{0, 0, 0}, {1e4, 0, 0}})), testing::IsEmpty());
}

TEST(CoarseToFine, VisitsEveryHoleBeforeAnyIsHalfDone) {
  std::vector<Vec3d> points = holes_at(square_pattern(5, 20));
  points.push_back(points.back());
  std::vector<int> order = coarse_to_fine(points, identity);
  std::vector<int> visits(26);
  for (int place = 0; place < 75; ++place) ++visits[order[place] / 10];
  EXPECT_THAT(std::span(visits).first(25), testing::Each(testing::AllOf(testing::Ge(1), testing::Le(5))));
  std::ranges::sort(order);
  EXPECT_EQ(order, numbers_where(251, [](int /*point*/) { return true; }));
}

TEST(Compositing, TakesTheLongestCategory) {
  const std::vector<Drillhole> holes{{"A", {}, {{0, down}}, {{0, 3, 2.0}, {3, 7, 0.0}, {7, 10, 2.0}}}};
  EXPECT_THAT(composite(holes, {.length = 10, .is_categorical = true}).samples.values(), ElementsAre(2));
}

TEST(TopCut, CountsTheMetalRemovedByWeight) {
  std::vector<double> values{1, 2, 10};
  const TopCut cut = apply_top_cut(values, {1.5, 1, 0.5}, 4);
  EXPECT_THAT(values, ElementsAre(1, 2, 4));
  EXPECT_EQ(cut.samples, 1);
  EXPECT_DOUBLE_EQ(cut.metal_fraction, 3 / 8.5);
}

TEST(Transform, TailsAreUniformOutToTheirLimits) {
  const std::vector<double> scores{normal_quantile(0.25), normal_quantile(0.75)};
  const auto grade_at = [&](double probability, Tails tails) {
    return gaussian_transform({2, 4}, scores, tails).grade_of(static_cast<float>(normal_quantile(probability)));
  };
  EXPECT_EQ(grade_at(0.01, {}), 2);
  EXPECT_EQ(grade_at(0.99, {}), 4);
  EXPECT_NEAR(grade_at(0.05, {0, 14}), 0.4, 0.01);
  EXPECT_NEAR(grade_at(0.9, {0, 14}), 10, 0.01);
  EXPECT_LE(grade_at(1 - 1e-12, {0, 14}), 14);
  EXPECT_THAT([&] { grade_at(0.5, {0, 3}); }, is_refused("upper_tail", "4"));
}

TEST(Transform, AThresholdWithoutSamplesIsPassedOver) {
  Monitor monitor;
  const Transform classes = threshold_transform(monitor, {1, 2, 2, 7}, {2, 0.5, 0.5, 1}, {0.5, 2, 3, 9});
  ASSERT_EQ(classes.indicators.size(), 1);
  EXPECT_EQ(classes.indicators[0].number, 1);
  EXPECT_DOUBLE_EQ(classes.indicators[0].mean, 0.75);
  EXPECT_EQ(classes.grade_of(0.6f), 1);
  EXPECT_EQ(classes.grade_of(0.7f), 2);
  EXPECT_EQ(classes.grade_of(1.5f), 7);
  EXPECT_EQ(monitor.warnings().size(), 3);
}

}  // namespace
}  // namespace fieldwalk::geo
