// Kriging on a device against direct solutions, and the direct solution against what theory says of it.
#include "base/statistics.h"
#include "geo/kriging/direct_kriging.h"
#include "geo/small_deposit.h"

namespace fieldwalk::geo {
namespace {

using testing::NanSensitiveDoubleNear;

ON_EVERY_DEVICE(Kriging);

TEST_P(Kriging, MatchesTheTextbookForPointsAndBlocks) {
  const Samples samples = scattered(400, 100);
  for (const Int3 parts : {ints3(1, 1, 1), ints3(3, 2, 2)}) {
    for (const KrigingSettings& settings :
         {KrigingSettings{nested, {{Ellipsoid{{40, 25, 15}, tilt}, 4, 24}}, {}, true},
          KrigingSettings{nested, {{Ellipsoid{{90, 90, 50}, tilt}, 1, 71}}, Drift::simple(0.3), true}}) {
      const BlockModel model = all_blocks({mine - 20.0, {21, 23, 25}, {7, 6, 5}, parts, grid_axes({10, 5, -8})});
      const Estimates blocks = krige(device(), monitor, samples, model, settings);
      for (const int cell : model.cells) {
        const DirectEstimate exact = direct_kriging(samples, model.grid, cell, settings);
        ASSERT_EQ(blocks.samples[cell], exact.samples);
        ASSERT_THAT(blocks.values[cell], NanSensitiveDoubleNear(exact.value, 1e-9));
        ASSERT_THAT(blocks.variances[cell], NanSensitiveDoubleNear(exact.variance, 1e-9));
        ASSERT_THAT(double{blocks.checks[cell].slope}, NanSensitiveDoubleNear(exact.slope, 1e-6));
      }
    }
  }
}

/// Some sets are too large for one lane, and near the search's edge they have from none to all of their samples.
TEST_P(Kriging, BlocksThatShareTheirSamplesMatchTheTextbookInAnyTiles) {
  const Samples samples = scattered(25, 60);
  const BlockModel model = all_blocks({mine - 30.0, {3, 4, 5}, {30, 20, 10}, {2, 1, 1}});
  const KrigingSettings settings{nested, {{Ellipsoid{{50, 40, 40}, tilt}, 2, 6}}};
  const Estimates whole = krige(device(), monitor, samples, model, settings);
  const MemoryCap cap(device(), 1 << 20);
  const Estimates tiled = krige(device(), monitor, samples, model, settings);
  for (const int cell : model.cells) {
    const DirectEstimate exact = direct_kriging(samples, model.grid, cell, settings);
    ASSERT_THAT(whole.values[cell], NanSensitiveDoubleNear(exact.value, 1e-9));
    ASSERT_THAT(whole.variances[cell], NanSensitiveDoubleNear(exact.variance, 1e-9));
    ASSERT_THAT(tiled.values[cell], NanSensitiveDoubleNear(whole.values[cell], 0));
    ASSERT_THAT(tiled.variances[cell], NanSensitiveDoubleNear(whole.variances[cell], 0));
  }
}

TEST_P(Kriging, SharedWeightsFollowEachTargetsOwnList) {
  const Samples samples = scattered(120, 60);
  const BlockModel model = all_blocks({mine - 30.0, {5, 6, 7}, {20, 15, 7}});
  const KrigingSystem system(device(), monitor, nested);
  for (const int k : {7, 35}) {
    const Neighbourhood neighbourhood(monitor, upload(device(), samples.positions), {}, {Ellipsoid{{50, 40, 40}}, 1, k},
                                      nested);
    Neighbours neighbours = neighbourhood.around(model.centres_of(upload(device(), model.cells)));
    const HostArray<float> shared = system.simple_weights(neighbours).weights.download();
    neighbours.may_repeat = false;
    const HostArray<float> apart = system.simple_weights(neighbours).weights.download();
    for (Index i = 0; i < k * model.size(); ++i)
      ASSERT_NEAR(shared[interleaved(i / k, i % k, k)], apart[interleaved(i / k, i % k, k)], 1e-6) << i;
  }
}

TEST_P(Kriging, APointOnASampleTakesItsValue) {
  const Samples samples = scattered(30, 50);
  const Estimates point =
      krige(device(), monitor, samples, all_blocks({samples.positions[7]}), {.variogram = nested, .has_checks = true});
  EXPECT_NEAR(point.values[0], samples.values()[7], 1e-12);
  EXPECT_NEAR(point.variances[0], 0, 1e-12);
  EXPECT_FLOAT_EQ(point.checks[0].inverse_distance, samples.values()[7]);
  EXPECT_FLOAT_EQ(point.checks[0].efficiency, 1);
}

TEST_P(Kriging, ChecksUseTheEllipsoidsDistanceButReportTrueOnes) {
  const Samples samples = samples_at({{0, 8, 0}, {4, 0, 0}}, {1, 6});
  const EstimateChecks checks =
      krige(device(), monitor, samples, all_blocks({}), {nested, {{Ellipsoid{{40, 10, 10}}}}, {}, true}).checks[0];
  EXPECT_EQ(checks.nearest, 1);
  EXPECT_FLOAT_EQ(checks.inverse_distance, (4 * 1 + 6) / 5.0);
  EXPECT_EQ(checks.distance, 4);
  EXPECT_EQ(checks.mean_distance, 6);
}

TEST_P(Kriging, EachPassTakesWhatTheLastLeft) {
  const Samples samples = scattered(60, 50);
  const std::vector<Search> passes{{Ellipsoid{{15, 15, 15}}, 3, 8}, {Ellipsoid{{30, 30, 30}}, 2, 5}};
  const BlockModel model = all_blocks({mine, {11, 12, 13}, {9, 4, 4}});
  const Estimates blocks = krige(device(), monitor, samples, model, {nested, passes, {}, true});
  std::array<int, 3> counts{};
  for (const int cell : model.cells) {
    const double first = direct_kriging(samples, model.grid, cell, {nested, {passes[0]}}).value;
    const double second = direct_kriging(samples, model.grid, cell, {nested, {passes[1]}}).value;
    ASSERT_THAT(blocks.values[cell], NanSensitiveDoubleNear(std::isnan(first) ? second : first, 1e-9));
    ASSERT_EQ(blocks.checks[cell].pass == 1, !std::isnan(first));
    ++counts.at(std::isnan(second) ? 0 : static_cast<int>(blocks.checks[cell].pass));
  }
  EXPECT_THAT(counts, testing::Each(testing::Gt(0)));
}

TEST_P(Kriging, ValidationEqualsKrigingWithoutTheSampleOrItsHole) {
  Samples samples = scattered(80, 60);
  for (int i = 0; i < 80; ++i) samples.holes.push_back(std::to_string(i % 9));
  for (const bool by_hole : {false, true}) {
    const Estimates estimates = cross_validate(device(), monitor, samples, {nested}, by_hole).front();
    for (int i = 0; i < 80; ++i) {
      const Samples rest = subset(samples, numbers_where(80, [&](int j) { return by_hole ? j % 9 != i % 9 : j != i; }));
      ASSERT_NEAR(estimates.values[i], direct_kriging(rest, {samples.positions[i]}, 0, {nested}).value, 1e-9);
    }
  }
}

TEST_P(Kriging, AGaussianModelWithoutANuggetIsStabilised) {
  Samples samples = scattered(200, 10);
  for (Index i = 0; i < samples.size(); ++i) samples.values()[i] = samples.positions[i].z - mine.z;
  const Variogram smooth{0, {{model_gaussian, 1, {{100, 100, 100}}}}};
  const Estimates point = krige(device(), monitor, samples, all_blocks({mine + 5.0}), {smooth});
  EXPECT_NEAR(point.values[0], 5, 0.01);
  EXPECT_GE(point.variances[0], 0);
  EXPECT_THAT(monitor.warnings(), warns_of("nugget"));
}

TEST_P(Kriging, ScatteredTargetsKeepTheirOrderAndTheirSupport) {
  const Samples samples = scattered(120, 60);
  std::vector<Vec3d> centres;
  for (const Vec3d& point : random_points(50, 9)) centres.push_back(mine + point * 60.0);
  for (const Support& support : {Support{}, Support{{9, 7, 4}, {2, 3, 2}, grid_axes(tilt)}}) {
    const Estimates found = krige(device(), monitor, samples,
                                  all_blocks({centres, std::vector(50, support.size)},
                                             {.discretisation = support.discretisation, .axes = support.axes}),
                                  {nested});
    for (std::size_t i = 0; i < centres.size(); ++i) {
      const BlockGrid block{centres[i], support.size, {1, 1, 1}, support.discretisation, support.axes};
      const DirectEstimate exact = direct_kriging(samples, block, 0, {nested});
      ASSERT_NEAR(found.values[i], exact.value, 1e-9);
      ASSERT_NEAR(found.variances[i], exact.variance, 1e-9);
    }
  }
}

const Drift linear_drift = drift_from({"linear"}, {}, false);

/// Every structure of `nested` times one matrix: the intrinsic model of coregionalisation.
Variogram intrinsic(const SillMatrix& sills) {
  Variogram model = nested;
  (model.nugget = sills) *= nested.nugget();
  for (Structure& structure : model.structures) {
    const double sill = structure.sill();
    (structure.sill = sills) *= sill;
  }
  return model;
}

TEST(DirectKriging, ALinearDriftCarriesAPlaneBeyondTheSamples) {
  Samples samples = scattered(40, 50);
  const auto plane = [](Vec3d at) { return 2 + dot(vec3d(0.3, -0.2, 0.5), at - mine); };
  std::ranges::transform(samples.positions, samples.values().begin(), plane);
  const BlockGrid far{mine + 200.0, {10, 10, 10}, {1, 1, 1}, {2, 2, 2}};
  EXPECT_NEAR(direct_kriging(samples, far, 0, {nested, {Search{}}, linear_drift}).value, plane(mine + 200.0), 1e-7);
}

/// Under an intrinsic model, a second variable at the same places adds nothing. Where the first is missing, it does.
TEST_P(Kriging, DirectCokrigingGainsOnlyFromHeterotopicSamples) {
  Samples both = scattered(20, 50);
  const std::vector<double> first = both.values();
  both.variables.emplace_back(first.rbegin(), first.rend());
  const Variogram model = intrinsic(SillMatrix::from_rows({{1, 1.6}, {1.6, 4}}));
  const BlockGrid target{both.positions[0] + 1.0};
  const Estimates alone = krige(device(), monitor, both, all_blocks(target), {nested});
  const DirectEstimate isotopic = direct_kriging(both, target, 0, {model});
  EXPECT_NEAR(isotopic.value, alone.values[0], 1e-9);
  EXPECT_NEAR(isotopic.variance, alone.variances[0], 1e-9);

  both.values()[0] = NAN;
  EXPECT_LT(direct_kriging(both, target, 0, {model}).variance,
            0.8 * direct_kriging(both.with({both.values()}), target, 0, {nested}).variance);
}

}  // namespace
}  // namespace fieldwalk::geo
