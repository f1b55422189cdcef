#include "bench/workloads.h"

#include "base/statistics.h"
#include "geo/direct_kriging.h"
#include "geo/made_up_deposit.h"
#include "geo/simulation.h"
#include "io/geo/sample_table.h"

namespace fieldwalk::bench {
namespace {

const geo::Search search{geo::Ellipsoid{{2000, 1500, 500}, {60, -15, 20}}, 4, 24};

geo::Samples scores_of(const Bench& bench) {
  if (bench.deposit.empty()) return geo::composite(geo::made_up_holes(), {10});
  io::PointTable table{.file = bench.deposit, .value = "ns"};
  return geo::merge_coincident(bench.device, bench.monitor, io::read_samples(table, 3, bench.monitor));
}

geo::BlockGrid grid_of(const Bench& bench) {
  const Vec3d cell = vec3d(12.5, 12.5, 6.25) * static_cast<double>(bench.shrink);
  return {vec3d(2294000, 418000, 400) + cell / 2.0, cell, ints3(400, 240, 160) / bench.shrink};
}

std::string describe(const geo::BlockModel& model, const geo::Samples& samples) {
  return fmt::format("{} blocks, from the nearest {} of {} samples", model.size(), search.most, samples.size());
}

}  // namespace

void krige(Bench& bench) {
  const geo::Samples samples = scores_of(bench);
  const geo::BlockModel model = all_blocks(grid_of(bench));
  const geo::KrigingSettings settings{geo::made_up_variogram(), search};
  geo::KrigedBlocks blocks{.grade_tonnage = {{}, 1}};
  const double seconds = median_seconds(
      bench.device, [&] { blocks = geo::krige(bench.device, bench.monitor, samples, model, settings, {}); });
  const double error = worst_error(model.size(), 2000, [&](Index block) {
    const geo::DirectEstimate exact = direct_kriging(samples, model.grid, model.cells[block], settings);
    if (std::isnan(exact.value) && std::isnan(blocks.estimates[block])) return 0.0;
    return fabs(blocks.estimates[block] - exact.value) + fabs(blocks.variances[block] - exact.variance);
  });
  bench.report({"krige",
                describe(model, samples) + ", ordinary, host to host",
                static_cast<double>(model.size()),
                "blocks",
                seconds,
                {"worst error against a direct solution", error, 1e-8}});
}

void turning_bands(Bench& bench) {
  // The grades equal the scores. So the back-transform does all its work, but the result's moments are known.
  const geo::Samples samples = scores_of(bench);
  const geo::BlockModel model = all_blocks(grid_of(bench));
  const geo::SimulationSettings settings{geo::made_up_variogram(), search};
  geo::SimulatedBlocks blocks{.grade_tonnage = {{}, 1}};
  const double seconds = median_seconds(bench.device, [&] {
    blocks = geo::simulate(bench.device, bench.monitor, samples, samples.values, model, settings,
                           {{-1, -0.5, 0, 0.5, 1, 1.5, 2}});
  });
  const std::vector<double> squares = probe_errors(model.size(), 2000, [&](Index block) {
    const geo::DirectEstimate exact = direct_kriging(samples, model.grid, model.cells[block],
                                                     {settings.variogram, {search.ellipsoid, 0, search.most}, 0.0});
    const geo::BlockStatistics& simulated = blocks.statistics[block];
    return (simulated.variance + std::pow(simulated.mean - exact.value, 2)) / exact.variance;
  });
  bench.report(
      {"turning-bands",
       fmt::format("{}; {} realisations of {} lines", describe(model, samples), settings.realisations, settings.lines),
       static_cast<double>(model.size() * settings.realisations),
       "values",
       seconds,
       {"relative error of the variance about simple kriging", fabs(mean(squares) - 1), 0.03}});
}

}  // namespace fieldwalk::bench
