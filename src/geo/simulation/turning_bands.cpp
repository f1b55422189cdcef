// Spectral turning bands: sums of the waves that variogram/spectrum.h draws, taken at the nodes and at the samples'
// true positions, and conditioned by kriging.
#include "compute/algorithms.h"
#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/simulation/conditioning.h"
#include "geo/simulation/sequential_plan.h"
#include "geo/simulation/simulator.h"
#include "geo/simulation/turning_bands.kernel.h"
#include "geo/variogram/spectrum.h"

namespace fieldwalk::geo {
namespace {

class TurningBands final : public Simulator {
 public:
  explicit TurningBands(const SimulationJob& job)
      : device_(job.device),
        monitor_(job.monitor),
        model_(job.model),
        variogram_(job.settings.variograms.front()),
        samples_(upload(device_, job.samples.positions)),
        conditioning_(job) {
    const int lines = variogram_.structures.empty() ? 0 : job.settings.options.lines.value_or(default_lines);
    args_ = {.lattice = job.model.grid.points(),
             .seed = job.settings.seed(),
             .amplitude = static_cast<float>(sqrt(2 * variogram_.structured_sill() / max(lines, 1))),
             .nugget_deviation = static_cast<float>(sqrt(variogram_.nugget())),
             .lines = lines};
  }

  int begin_batch(int first, int max_count) override {
    constexpr Index floats_per_line = (sizeof(Wave) + sizeof(FixedWave)) / sizeof(float);
    waves_ = {};
    fixed_waves_ = {};
    const int count =
        batch_size(device_, conditioning_.floats_per_realisation() + args_.lines * floats_per_line, max_count);
    quads_ = static_cast<int>(ceil_div(count, 4));
    args_.first_realisation = first;
    Buffer<Vec4> at_samples;
    timed_stage(device_, monitor_, "turning_bands", [&] {
      waves_ = upload(device_, draw_waves(variogram_, args_.lattice.steps, args_.seed, first, 4 * quads_, args_.lines));
      fixed_waves_ = {device_, waves_.size()};
      launch(device_, fix_waves, waves_.size(), args_.lattice.per_block.x, waves_, fixed_waves_);
      at_samples = sum_at(samples_, draw_for_sample, 0);
    });
    conditioning_.begin_batch(first, at_samples);
    return count;
  }

  Buffer<float> scores(Index first, const Buffer<int>& cells) const override {
    const Index points = cells.size() * points_per_block(args_.lattice);
    if (model_.free) {
      Buffer<Vec3d> nodes = model_.nodes_of(cells);
      Buffer<float> rows = timed_stage(device_, monitor_, "turning_bands", [&] {
        return SlotValues{sum_at(nodes, draw_for_node, first * points_per_block(args_.lattice)), 0, quads_}.rows(
            {}, 0, points);
      });
      conditioning_.apply(std::move(nodes), rows);
      return rows;
    }
    Buffer<float> rows(device_, 4 * points * quads_);
    timed_stage(device_, monitor_, "turning_bands", [&] {
      Buffer<int> ends(device_, cells.size());
      launch(device_, mark_ends_of_runs, cells.size(), cells.size(), args_.lattice.cells.x, cells, ends);
      const Buffer<int> starts = number_runs(ends);
      const Index runs = starts.size() - 1;
      launch(device_, sum_waves_at_nodes, groups_for_runs(runs, args_.lattice) * 4 * quads_, args_, points, runs,
             fixed_waves_, cells, starts, rows);
      launch(device_, add_nugget, points, args_, points, quads_, cells, rows);
    });
    conditioning_.apply(points_in(args_.lattice, cells), rows);
    return rows;
  }

  Index bytes_per_node() const override { return conditioning_.bytes_per_point() + (model_.free ? 4 * max_batch : 0); }

 private:
  /// Each point's quads. Their nuggets are drawn for the places from `first_place` on.
  Buffer<Vec4> sum_at(const Buffer<Vec3d>& points, int kind, Index first_place) const {
    Buffer<Vec4> values(device_, quads_ * points.size());
    launch(device_, sum_waves_at_points, quads_ * ceil_div(points.size(), FW_LANES), args_, points.size(), quads_, kind,
           first_place, inverse(args_.lattice.steps), waves_, points, values);
    return values;
  }

  Device& device_;
  Monitor& monitor_;
  const BlockModel& model_;
  Variogram variogram_;
  Buffer<Vec3d> samples_;
  Conditioning conditioning_;
  BandsArgs args_{};
  int quads_ = 0;
  Buffer<Wave> waves_;
  Buffer<FixedWave> fixed_waves_;
};

}  // namespace

std::unique_ptr<Simulator> turning_bands(const SimulationJob& job) { return std::make_unique<TurningBands>(job); }

}  // namespace fieldwalk::geo
