#include "base/statistics.h"
#include "compute/random.h"
#include "geo/direct_kriging.h"
#include "geo/normal_score.h"
#include "geo/simulation.h"
#include "support/testing.h"

namespace fieldwalk::geo {
namespace {

ON_EVERY_DEVICE(Kriging);
ON_EVERY_DEVICE(ConditionalSimulation);

const Vec3d mine{2294000, 418000, 400};
const Vec3d tilt{60, -15, 20};
const Variogram nested{0.1,
                       {{shape_spherical, 0.4, {{60, 30, 15}, tilt}},
                        {shape_exponential, 0.3, {{80, 50, 20}, {130, 10, -25}}},
                        {shape_gaussian, 0.2, {{40, 30, 20}, tilt}}}};

Samples scattered(Index count, double side) {
  RandomStream random(3);
  Samples samples;
  for (const Vec3d& point : random_points(count, 2)) {
    samples.positions.push_back(mine + point * side);
    samples.values.push_back(random.normal());
  }
  return samples;
}

TEST_P(Kriging, MatchesTheTextbookForPointsAndBlocks) {
  const Samples samples = scattered(400, 100);
  for (const Int3 parts : {ints3(1, 1, 1), ints3(3, 2, 2)}) {
    for (const KrigingSettings& settings : {KrigingSettings{nested, {Ellipsoid{{40, 25, 15}, tilt}, 4, 24}},
                                            KrigingSettings{nested, {Ellipsoid{{90, 90, 50}, tilt}, 1, 71}, 0.3}}) {
      const BlockModel model = all_blocks({mine - 20.0, {21, 23, 25}, {7, 6, 5}, parts});
      const KrigedBlocks blocks = krige(device(), monitor, samples, model, settings, {});
      for (const int cell : model.cells) {
        const DirectEstimate exact = direct_kriging(samples, model.grid, cell, settings);
        ASSERT_EQ(blocks.samples[cell], exact.samples);
        ASSERT_THAT(blocks.estimates[cell], testing::NanSensitiveDoubleNear(exact.value, 1e-9));
        ASSERT_THAT(blocks.variances[cell], testing::NanSensitiveDoubleNear(exact.variance, 1e-9));
      }
    }
  }
}

TEST_P(Kriging, APointOnASampleTakesItsValue) {
  const Samples samples = scattered(30, 50);
  const KrigedBlocks point = krige(device(), monitor, samples, all_blocks({samples.positions[7]}), {nested}, {});
  EXPECT_NEAR(point.estimates[0], samples.values[7], 1e-12);
  EXPECT_NEAR(point.variances[0], 0, 1e-12);
}

TEST_P(Kriging, AGaussianModelWithoutANuggetIsStabilised) {
  Samples samples = scattered(200, 10);
  for (Index i = 0; i < samples.size(); ++i) samples.values[i] = samples.positions[i].z - mine.z;
  const Variogram smooth{0, {{shape_gaussian, 1, {{100, 100, 100}}}}};
  const KrigedBlocks point = krige(device(), monitor, samples, all_blocks({mine + 5.0}), {smooth}, {});
  EXPECT_NEAR(point.estimates[0], 5, 0.01);
  EXPECT_GE(point.variances[0], 0);
  EXPECT_THAT(monitor.warnings(), warns_of("nugget"));
}

TEST_P(Kriging, ReservesCountTheEstimatedBlocksAtEachCutoff) {
  const BlockModel model = all_blocks({mine - 30.0, {5, 5, 5}, {30, 20, 15}});
  const KrigedBlocks blocks = krige(device(), monitor, scattered(100, 60), model,
                                    {nested, {Ellipsoid{{20, 20, 20}}, 2, 8}}, {{-9, 0.5}, 10, 0.01});
  for (const Index cutoff : {0, 1}) {
    std::vector<double> ore;
    std::ranges::copy_if(blocks.estimates, std::back_inserter(ore),
                         [&](double grade) { return grade >= blocks.grade_tonnage.cutoffs()[cutoff]; });
    EXPECT_LT(std::ssize(ore), model.size());
    EXPECT_EQ(blocks.grade_tonnage.at(cutoff).tonnes, 10 * ore.size());
    EXPECT_NEAR(blocks.grade_tonnage.at(cutoff).metal, 0.1 * ore.size() * mean(ore), 1e-9);
  }
}

struct Realisations {
  std::vector<std::vector<double>> of_block;
  SimulatedBlocks summary;
};

Realisations realise(Device& device, const Samples& samples, const std::vector<double>& scores, const BlockGrid& grid,
                     const SimulationSettings& settings) {
  Monitor monitor;
  std::vector<std::vector<double>> of_block(all_blocks(grid).size());
  const SimulatedBlocks summary =
      simulate(device, monitor, samples, scores, all_blocks(grid), settings, {{1.0}},
               [&](Index first, const Buffer<float>& tile) {
                 const HostArray<float> grades = tile.download();
                 for (Index i = 0; i < tile.size(); ++i)
                   of_block[first + i % (tile.size() / settings.realisations)].push_back(grades[i]);
               });
  return {of_block, summary};
}

TEST_P(ConditionalSimulation, EachShapeHasItsCovarianceFarFromSamples) {
  const BlockGrid grid{mine, {4, 4, 4}, {4, 3, 2}};
  for (const Structure& structure : nested.structures) {
    const Variogram model{0.1, {{structure.shape, 0.9, structure.ranges}}};
    const auto fields = realise(device(), {{mine - 1e4}, {3}}, {}, grid, {model, {}, 8000, 20}).of_block;
    for (int cell = 0; cell < 24; ++cell) {
      double product = 0;
      for (int k = 0; k < 8000; ++k) product += fields[0][k] * fields[cell][k] / 8000;
      ASSERT_NEAR(product, cell == 0 ? 1 : covariance(model.terms(), grid.centre(cell) - mine), 0.05)
          << structure.shape;
    }
  }
}

TEST_P(ConditionalSimulation, HasTheMeanAndVarianceOfSimpleKriging) {
  const Samples samples = scattered(20, 40);
  const BlockGrid grid{samples.positions[0], {-7, 6, 5}, {4, 3, 3}};
  const SimulatedBlocks blocks = realise(device(), samples, {}, grid, {nested, {}, 6000, 50}).summary;
  EXPECT_EQ(blocks.statistics[0].variance, 0);
  for (int cell = 0; cell < 36; ++cell) {
    const DirectEstimate exact = direct_kriging(samples, grid, cell, {nested, {}, 0.0});
    ASSERT_NEAR(blocks.statistics[cell].mean, exact.value, 0.05);
    ASSERT_NEAR(blocks.statistics[cell].variance, exact.variance, 0.07 * exact.variance + 1e-9);
  }
}

TEST_P(ConditionalSimulation, GradesAreTransformedBackThenAveragedThenSummarised) {
  Samples samples = scattered(60, 40);
  for (double& value : samples.values) value = exp(value);
  const std::vector<double> scores = normal_scores(device(), samples, std::vector<double>(60, 1));
  const Realisations blocks =
      realise(device(), samples, scores, {mine + vec3d(2, 0, 0), {8, 5, 5}, {5, 7, 1}, {2, 1, 1}}, {nested, {}, 21});
  const Realisations points = realise(device(), samples, scores, {mine, {4, 5, 5}, {10, 7, 1}}, {nested, {}, 21});
  std::vector<double> metal(21);
  for (std::size_t block = 0; block < 35; ++block) {
    const std::vector<double>& grades = blocks.of_block[block];
    for (int k = 0; k < 21; ++k) {
      ASSERT_NEAR(grades[k], (points.of_block[2 * block][k] + points.of_block[2 * block + 1][k]) / 2, 1e-5);
      ASSERT_GE(grades[k], static_cast<float>(std::ranges::min(samples.values)));
      ASSERT_LE(grades[k], static_cast<float>(std::ranges::max(samples.values)));
      metal[k] += grades[k] >= 1 ? grades[k] : 0;
    }
    EXPECT_NEAR(blocks.summary.statistics[block].p10, percentile(grades, 10), 1e-5);
    EXPECT_NEAR(blocks.summary.statistics[block].p50, percentile(grades, 50), 1e-5);
    EXPECT_NEAR(blocks.summary.statistics[block].p90, percentile(grades, 90), 1e-5);
  }
  EXPECT_NEAR(blocks.summary.grade_tonnage.spread(0, &Ore::metal).p90, percentile(metal, 90), 1e-9);
}

TEST_P(ConditionalSimulation, OnlyTheSeedChangesARealisation) {
  const auto second = [&](int realisations, Uint64 seed) {
    return realise(device(), scattered(20, 40), {}, {mine}, {nested, {}, realisations, 100, seed}).of_block[0][1];
  };
  EXPECT_EQ(second(2, 1), second(9, 1));
  EXPECT_NE(second(2, 1), second(2, 2));
}

}  // namespace
}  // namespace fieldwalk::geo
