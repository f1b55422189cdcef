// The steps on typed settings and data, with no file between them and their results.
#include "geo/workflow/steps.h"

#include "geo/kriging/direct_kriging.h"
#include "geo/small_deposit.h"

namespace fieldwalk::geo {
namespace {

using testing::ElementsAre;

ON_EVERY_DEVICE(Steps);

/// Grades from 0.02 to 1 in a cube of 60.
DepositData small_job() {
  DepositData data{"job",
                   {.samples = config::Samples{.file = "held", .value = "cu", .z = "z"},
                    .grid = config::Grid{.cell = {20, 20, 20}},
                    .variogram = to_config(nested, false)},
                   {scattered(50, 60)}};
  for (int i = 0; i < 50; ++i) data.values.samples.values()[i] = (i + 1) / 50.0;
  return data;
}

TEST_P(Steps, KrigingUsesTheJobsModelAndRoundCutoffs) {
  DepositData data = small_job();
  data.settings.kriging = {config::KrigingType::simple, 0.4};
  data.settings.search.max = 7;
  const Samples samples = data.values.samples;
  const KrigedBlocks result = krige(device(), monitor, Deposit(device(), monitor, std::move(data)), false);
  const BlockGrid& grid = result.blocks.model().grid;
  ASSERT_EQ(grid.count, ints3(3, 3, 3));
  for (int cell = 0; cell < 27; ++cell) {
    ASSERT_NEAR(result.variables[0].estimates.values[cell],
                direct_kriging(samples, grid, cell, {nested, {{.max_samples = 7}}, Drift::simple(0.4)}).value, 1e-9);
  }
  EXPECT_THAT(result.statement.total.of_cutoff_grade().cutoffs(),
              ElementsAre(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1));
  EXPECT_EQ(result.statement.total.of_cutoff_grade().at(0).blocks, 27);
}

struct RowsInMemory final : RealisationStore {
  void create(const std::vector<std::string>& /*names*/, Index realisations, Index blocks, bool /*are_kept*/) override {
    rows.assign(realisations, std::vector<double>(blocks, NAN));
  }
  void write(std::size_t /*matrix*/, Index first, std::span<const int> blocks, HostArray<float>& grades) override {
    for (std::size_t i = 0; i < grades.size(); ++i)
      rows[first + i / blocks.size()][blocks[i % blocks.size()]] = grades[i];
  }
  void finish_writing() override { is_finished = true; }
  void read(std::size_t /*matrix*/, Index realisation, Index first_block, std::span<float> grades) override {
    ASSERT_TRUE(is_finished);
    std::copy_n(rows[realisation].begin() + first_block, grades.size(), grades.begin());
  }

  std::vector<std::vector<double>> rows;
  bool is_finished = false;
};

TEST_P(Steps, ASimulationFillsItsStoreAndChecksItselfWithoutAReport) {
  DepositData data = small_job();
  data.settings.simulation = {.method = Method::sgs, .realisations = 8, .variogram = to_config(nested, false)};
  RowsInMemory store;
  const SimulatedBlocks result =
      simulate(device(), monitor, Communicator::self(), Deposit(device(), monitor, std::move(data)), store);
  double total = 0;
  for (Index block = 0; block < 27; ++block) {
    const std::vector<double> grades = of_block(store.rows, block);
    const double block_mean = std::reduce(grades.begin(), grades.end()) / 8;
    EXPECT_NEAR(result.variables[0].summary.statistics[block].mean, block_mean, 1e-6);
    total += block_mean / 27;
  }
  EXPECT_NEAR(result.variables[0].domains.at(0).mean_of_points, total, 1e-6);
  EXPECT_EQ(result.study[0].domains()[0].settings.search.value_or(config::Search{}).max, 24);
  for (int block = 0; block < 27; ++block) {
    const auto distance = [&](Vec3d sample) { return length(sample - result.blocks.model().grid.centre(block)); };
    EXPECT_NEAR(result.variables[0].distances[block],
                distance(std::ranges::min(result.study[0].samples().positions, {}, distance)), 1e-5);
  }
}

TEST(Seeds, FollowFromTheVariableUnlessGiven) {
  const config::Settings copper{.samples = config::Samples{.value = "cu"}};
  config::Settings gold{.samples = config::Samples{.value = "au"}};
  EXPECT_NE(simulation_options(copper).seed, simulation_options(gold).seed);
  gold.simulation.seed = 1;
  EXPECT_EQ(simulation_options(gold).seed, 1);
}

TEST_P(Steps, ASpatialOutlierIsNamedAndSetsNeitherTheGridNorTheFit) {
  DepositData clean = small_job();
  clean.settings.variogram.reset();
  DepositData with_outlier = clean;
  with_outlier.values.samples.positions.push_back({mine.y, mine.x, mine.z});
  with_outlier.values.samples.values().push_back(0.9);
  const auto estimates = [&](DepositData data) {
    return krige(device(), monitor, Deposit(device(), monitor, std::move(data)), false).variables[0].estimates.values;
  };
  EXPECT_THAT(estimates(with_outlier), testing::Pointwise(testing::DoubleNear(1e-3), estimates(clean)));
  EXPECT_THAT(monitor.warnings(), warns_of("(418000.0, 2294000.0, 400.0)"));
}

TEST_P(Steps, DistantBlocksAreWarnedOfOrLeftOut) {
  DepositData data = small_job();
  data.settings.grid = {{mine.x + 30, mine.y + 30, mine.z + 30}, {20, 20, 20}, {20, 1, 1}};
  data.settings.domain.max_distance = 15;
  const KrigedBlocks near = krige(device(), monitor, Deposit(device(), monitor, data), true);
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
  data.settings.domain.max_distance.reset();
  data.settings.search.max = 50;
  const KrigedBlocks all = krige(device(), monitor, Deposit(device(), monitor, data), true);
  EXPECT_THAT(monitor.warnings(), warns_of("reach"));
  EXPECT_EQ(near.blocks.model().size(), std::ranges::count_if(all.variables[0].estimates.checks,
                                                              [](EstimateChecks each) { return each.distance <= 15; }));
  EXPECT_NEAR(all.variables[0].domains[0].out_of_reach, 0.85, 0.051);
}

TEST_P(Steps, BlocksAboveTheCollarsAreWarnedOf) {
  const auto hole = [](const char* name, Vec3d collar) {
    return Drillhole{name, collar, {{0, {0, 0, -1}}}, {{0, 10, collar.x}}};
  };
  DepositData data{"job",
                   {.drillholes = config::Drillholes{.value = "cu", .composite_length = 2},
                    .grid = config::Grid{.cell = {10, 10, 2}},
                    .variogram = config::Variogram{0, {{"spherical", 1, {900, 900, 900}}}}},
                   {.holes = {hole("A", {0, 0, 100}), hole("B", {100, 0, 100})}}};
  krige(device(), monitor, Deposit(device(), monitor, data), false);
  EXPECT_THAT(monitor.warnings(), testing::Not(warns_of("topography")));
  data.values.holes[1].collar.z = 130;
  krige(device(), monitor, Deposit(device(), monitor, data), false);
  EXPECT_THAT(monitor.warnings(), warns_of("topography"));
}

TEST_P(Steps, WildEstimatesAreWarnedOf) {
  DepositData data = small_job();
  data.settings.variogram = {0, {{"gaussian", 1, {300, 300, 300}}}};
  data.settings.grid = {.cell = {6, 6, 6}};
  krige(device(), monitor, Deposit(device(), monitor, std::move(data)), false);
  EXPECT_THAT(monitor.warnings(), warns_of("far outside the samples' range"));
}

TEST_P(Steps, ValidationFindsTheTrueModelAccurateAndALongerOneTooSure) {
  const Variogram truth{0.1, {{model_spherical, 0.9, {{45, 45, 8}}}}};
  const BlockModel holes = all_blocks({mine, {20, 20, 3}, {8, 8, 12}});
  DepositData data = small_job();
  Samples& samples = data.values.samples = {spread_nodes(holes, holes.size())};
  samples.values() =
      realise(device(), samples_at({mine - 1e5}, {0}), {{0}}, holes, {{truth}, {}, {.realisations = 1}})[0];
  for (Index i = 0; i < samples.size(); ++i) {
    samples.values()[i] = exp(samples.values()[i]);
    samples.holes.push_back(std::to_string(i % 64));
  }
  data.settings.simulation.variogram = to_config(truth, false);
  const SimulationAccuracy accuracy =
      validate(device(), monitor, Deposit(device(), monitor, data)).variables[0].accuracies.at(0);
  EXPECT_THAT(accuracy.held, testing::Pointwise(testing::DoubleNear(0.05), SimulationAccuracy::claimed));
  EXPECT_NEAR(accuracy.simulated_mean, accuracy.true_mean, 0.05 * accuracy.true_mean);
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
  data.settings.simulation.variogram = {0.1, {{"spherical", 0.9, {300, 300, 8}}}};
  validate(device(), monitor, Deposit(device(), monitor, data));
  EXPECT_THAT(monitor.warnings(), warns_of("too narrow"));
}

}  // namespace
}  // namespace fieldwalk::geo
