#include "geo/simulation.h"

#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/realisations.kernel.h"

namespace fieldwalk::geo {
namespace {

std::vector<Quantile> quantile_table(const std::vector<double>& scores, const std::vector<double>& grades) {
  std::vector<Quantile> table(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i)
    table[i] = {static_cast<float>(scores[i]), static_cast<float>(grades[i])};
  std::ranges::sort(table, {}, [](Quantile row) { return std::pair{row.score, row.grade}; });
  return table;
}

}  // namespace

SimulatedBlocks simulate(Device& device, Monitor& monitor, const Samples& samples, const std::vector<double>& scores,
                         const BlockModel& model, const SimulationSettings& settings, const Reserves& reserves,
                         const TileSink& sink) {
  if (!scores.empty() && fabs(settings.variogram.sill() - 1) > 0.05) {
    monitor.warn(fmt::format("the variogram of normal scores should have a sill of 1, but this one has {:g}",
                             settings.variogram.sill()));
  }
  const Lattice lattice = model.grid.points();
  const TurningBands bands(device, monitor, {samples.positions, scores.empty() ? samples.values : scores}, lattice,
                           settings);
  const Buffer<Quantile> table = upload(device, quantile_table(scores, samples.values));
  const int points_each = points_per_block(lattice);
  const Index bytes_per_block = points_each * bands.bytes_per_point() + Index{4} * settings.realisations;

  SimulatedBlocks blocks{HostArray<BlockStatistics>(model.size()), {reserves, settings.realisations}};
  for_each_tile(device, monitor, "simulating", model, bytes_per_block, [&](Index first, const Buffer<int>& cells) {
    const Buffer<float> simulated = bands.simulate(cells);
    Buffer<float> grades(device, cells.size() * settings.realisations);
    timed_stage(device, monitor, "back_transform", [&] {
      launch(device, average_grades, grades.size(), points_each, static_cast<int>(table.size()), table, simulated,
             grades);
    });
    timed_stage(device, monitor, "reserves", [&] { blocks.grade_tonnage.add(grades, cells.size()); });
    if (sink) sink(first, grades);
    timed_stage(device, monitor, "statistics", [&] {
      Buffer<BlockStatistics> statistics(device, cells.size());
      launch(device, summarise_blocks, ceil_div(cells.size(), FW_LANES), cells.size(), settings.realisations, grades,
             statistics);
      statistics.download(std::span(blocks.statistics).subspan(first, cells.size()));
    });
  });
  return blocks;
}

}  // namespace fieldwalk::geo
