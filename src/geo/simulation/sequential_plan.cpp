#include "geo/simulation/sequential_plan.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/domain/tiling.h"
#include "geo/simulation/sequential_plan.kernel.h"
#include "geo/simulation/simulator.h"
#include "geo/simulation/sweep.kernel.h"

namespace fieldwalk::geo {

static_assert(max_batch <= 4 * FW_LANES, "a lane takes one quad");

int SlotValues::renew(Device& device, Index slots, Index other_floats, int first, int max_count) {
  values = {};
  const int count = batch_size(device, slots + other_floats, max_count);
  first_realisation = first;
  quads = static_cast<int>(ceil_div(count, 4));
  values = {device, slots * quads};
  return count;
}

Buffer<Vec4> SlotValues::at(const Buffer<int>& slots) const {
  Buffer<Vec4> taken(values.device(), slots.size() * quads);
  launch(values.device(), take_slots, taken.size(), quads, slots, values, taken);
  return taken;
}

Buffer<float> SlotValues::rows(const Buffer<int>& slots, Index first, Index count) const {
  Buffer<float> gathered(values.device(), 4 * count * quads);
  launch(values.device(), gather_rows, ceil_div(count, FW_LANES), first, count, quads, slots, values, gathered);
  return gathered;
}

SequentialPlan::SequentialPlan(Monitor& monitor, const Path& path, const std::vector<int>& holes,
                               const std::vector<Variogram>& variograms, const Search& search, int known_quota)
    : monitor_(monitor), variograms_(static_cast<int>(variograms.size())) {
  Device& device = path.points.device();
  std::vector<KrigingSystem> systems;
  systems.reserve(variograms.size());
  for (const Variogram& variogram : variograms) systems.emplace_back(device, monitor, variogram);
  for (const Range slots : doubling_stages(path.known, path.size, 1024)) {
    Neighbourhood neighbourhood(monitor, path.points.front(slots.end()), holes, search, variograms.front());
    neighbourhood.reserve(path.known, known_quota);
    Stage& stage = stages_.emplace_back(link(neighbourhood, static_cast<int>(slots.first), systems));
    timed_stage(device, monitor, "levels", [&] { find_levels(stage); });
    monitor.progress("kriging weights", static_cast<double>(slots.end()) / static_cast<double>(path.size));
  }
}

SequentialPlan::Stage SequentialPlan::link(const Neighbourhood& neighbourhood, int first,
                                           const std::vector<KrigingSystem>& systems) const {
  Device& device = neighbourhood.positions().device();
  Stage stage{first, neighbourhood.max_neighbours(), neighbourhood.order_from(first)};
  const Index rows = stage.slots.size();
  stage.neighbours = {device, rows * stage.k};
  stage.weights = {device, rows * stage.k * variograms_};
  stage.deviations = {device, rows};
  const Index tile = max<Index>(1, tile_bytes(device) / neighbourhood.bytes_per_target());
  for (Index row = 0; row < rows; row += tile) {
    const Index count = min(tile, rows - row);
    const Neighbours neighbours = neighbourhood.around_own(slice(stage.slots, row, count), omit_later);
    for (int variogram = 0; variogram < variograms_; ++variogram) {
      const Kriged kriged = systems[variogram].simple_weights(neighbours);
      launch(device, store_links, count * stage.k, LinkArgs{row, stage.k, variogram, variograms_},
             neighbours.nearest.indices, kriged.weights, kriged.variances, stage.neighbours, stage.weights,
             stage.deviations);
    }
  }
  return stage;
}

void SequentialPlan::find_levels(Stage& stage) {
  Device& device = stage.slots.device();
  const Index rows = stage.slots.size();
  auto levels = Buffer<float>::zeros(device, rows);
  Buffer<float> raised(device, rows);
  constexpr int levels_per_wait = 8;
  for (int level = 1; level % levels_per_wait != 0 || reduce(levels, Reduction::min) == 0; ++level) {
    launch(device, raise_levels, rows, stage.first, stage.k, static_cast<float>(level), stage.slots, stage.neighbours,
           levels, raised);
    std::swap(levels, raised);
  }
  Buffer<Uint64> keys(device, rows);
  launch(device, key_by_level, rows, stage.first, stage.slots, levels, keys);
  stage.by_level = sequence(device, rows);
  sort_pairs(keys, stage.by_level, {.end = std::numeric_limits<float>::digits});
  Buffer<int> ends(device, rows);
  launch(device, flag_level_ends, rows, rows, keys, ends);
  stage.level_starts = number_runs(ends).download();
}

void SequentialPlan::sweep(SlotValues& batch, Uint64 seed, const Transform& transform) const {
  Device& device = batch.values.device();
  std::vector<float> host_means(transform.indicators.size());
  std::ranges::transform(transform.indicators, host_means.begin(), &Indicator::mean);
  const Buffer<float> means = upload(device, host_means);
  auto singles = Buffer<float>::borrow(device, batch.values.memory(), 4 * batch.values.size());
  timed_stage(device, monitor_, "sweep", [&] {
    for (const Stage& stage : stages_) {
      for (std::size_t level = 0; level + 1 < stage.level_starts.size(); ++level) {
        const SweepArgs args{seed,
                             batch.first_realisation,
                             batch.quads,
                             static_cast<int>(means.size()),
                             transform.is_categorical ? 1 : 0,
                             stage.k,
                             variograms_,
                             stage.level_starts[level]};
        const Index rows = stage.level_starts[level + 1] - args.first_of_level;
        if (args.indicators > 0) {
          launch(device, draw_classes, 4 * rows * batch.quads, args, stage.by_level, stage.slots, stage.neighbours,
                 stage.weights, means, singles);
        } else {
          launch(device, draw_gaussian, rows, args, stage.by_level, stage.slots, stage.neighbours, stage.weights,
                 stage.deviations, batch.values);
        }
      }
    }
  });
}

}  // namespace fieldwalk::geo
