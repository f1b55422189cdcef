// The FFT moving average (Le Ravalec, Noetinger and Hu 2000). It gives the field at the nodes alone, so the field is
// carried on to the samples' true positions by sequential simulation, and then conditioned by kriging.
#include "compute/algorithms.h"
#include "compute/fourier.h"
#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/simulation/conditioning.h"
#include "geo/simulation/moving_average.kernel.h"
#include "geo/simulation/sequential_plan.h"
#include "geo/simulation/simulator.h"
#include "geo/variogram/models.h"

namespace fieldwalk::geo {
namespace {

/// The steps along each of the lattice's axes within which a correlation is above about 1 %.
Vec3d reach_of(const Variogram& variogram, const Lattice& lattice) {
  Vec3d reach{};
  for (const CovarianceTerm& term : variogram.terms()) {
    const Matrix3 to_steps = inverse(term.to_unit_range * lattice.steps);
    reach = max(reach, vec3d(length(to_steps.x), length(to_steps.y), length(to_steps.z)) *
                           variogram_model(term.model).reach(term.shape));
  }
  return reach;
}

/// Pads the nodes' box until opposite sides are out of each other's reach, and the covariance fits both ways.
PeriodicGrid periodic_grid_around(Device& device, const BlockModel& model, const Variogram& variogram) {
  const Lattice lattice = model.grid.points();
  Int3 low = lattice.cells;
  Int3 high{};
  for (const int cell : model.cells) {
    low = min(low, unravel(cell, lattice.cells));
    high = max(high, unravel(cell, lattice.cells) + 1);
  }
  const Vec3d nodes = to_vec3d((high - low) * lattice.per_block);
  const Vec3d reach = reach_of(variogram, lattice);
  Vec3d padded = max(nodes, reach) + reach + 1.0;
  for (int axis = 0; axis < 3; ++axis) {
    if (component(nodes, axis) == 1) component(padded, axis) = 1;
  }
  constexpr double bytes_per_node = 48;  // Twice what it takes, to leave room for the rest.
  constexpr double longest_side = 60'000;
  const bool is_too_long = largest_component(padded) > longest_side;
  const auto room = static_cast<double>(std::min(device.info().memory_bytes, device.pool().room()));
  if (is_too_long || padded.x * padded.y * padded.z * bytes_per_node > room) {
    throw InputError(
        R"(padded by the ranges, the grid has {:.0f} x {:.0f} x {:.0f} points, too many for "fft" {}; use "turning-bands")",
        padded.x, padded.y, padded.z, is_too_long ? "along one axis" : "in this device memory");
  }
  const auto side = [](double length) { return fourier_length(static_cast<int>(length)); };
  return {lattice, low * lattice.per_block, {side(padded.x), side(padded.y), side(padded.z)}};
}

class MovingAverage final : public Simulator {
 public:
  explicit MovingAverage(const SimulationJob& job)
      : device_(job.device),
        monitor_(job.monitor),
        seed_(job.settings.seed()),
        periodic_(periodic_grid_around(device_, job.model, job.settings.variograms.front())),
        fourier_(device_, periodic_.size),
        cells_(upload(device_, job.model.cells)),
        conditioning_(job),
        path_(path_through_samples(device_, job.samples.positions, job.model, seed_)),
        plan_(monitor_, path_, {}, job.settings.variograms, {.max_samples = max(job.settings.search.max_samples, 48)}) {
    path_.points = {};
    timed_stage(device_, monitor_, "fft", [&] { find_spectrum(job.settings.variograms.front()); });
  }

  int begin_batch(int first, int max_count) override {
    const int count = batch_.renew(device_, path_.size, conditioning_.floats_per_realisation(), first, max_count);
    timed_stage(device_, monitor_, "fft", [&] {
      Buffer<Complex> field(device_, variances_.size());
      auto pairs = Buffer<Complex>::borrow(device_, batch_.values.memory(), 2 * batch_.values.size());
      for (int pair = 0; pair < 2 * batch_.quads; ++pair) {
        launch(device_, colour_noise, ceil_div(field.size(), 2), field.size(), seed_, first + 2 * pair, scale_,
               variances_, field);
        fourier_.apply(field);
        launch(device_, take_nodes, path_.known, periodic_, pair, 2 * batch_.quads, cells_, field, pairs);
        monitor_.progress("transforming", (pair + 1.0) / (2 * batch_.quads));
      }
    });
    plan_.sweep(batch_, seed_, {});
    conditioning_.begin_batch(first, batch_.at(path_.slots));
    return count;
  }

  Buffer<float> scores(Index first, const Buffer<int>& cells) const override {
    const int each = points_per_block(periodic_.lattice);
    Buffer<float> rows = batch_.rows({}, first * each, cells.size() * each);
    conditioning_.apply(points_in(periodic_.lattice, cells), rows);
    return rows;
  }

  Index bytes_per_node() const override { return conditioning_.bytes_per_point(); }

 private:
  void find_spectrum(const Variogram& variogram) {
    Buffer<Complex> spectrum(device_, Index{periodic_.size.x} * periodic_.size.y * periodic_.size.z);
    launch(device_, tabulate_covariance, periodic_.size, periodic_, variogram.nugget(),
           static_cast<int>(variogram.structures.size()), upload(device_, variogram.terms()), spectrum);
    fourier_.apply(spectrum);
    variances_ = {device_, spectrum.size()};
    launch(device_, clip_spectrum, spectrum.size(), spectrum, variances_);
    scale_ = static_cast<float>(variogram.sill() / reduce(variances_, Reduction::sum));
  }

  Device& device_;
  Monitor& monitor_;
  Uint64 seed_;
  PeriodicGrid periodic_;
  FourierTransform fourier_;
  Buffer<int> cells_;
  Conditioning conditioning_;
  Path path_;
  SequentialPlan plan_;
  Buffer<float> variances_;
  float scale_ = 0;  ///< Makes the variances add up to the sill.
  SlotValues batch_;
};

}  // namespace

std::unique_ptr<Simulator> moving_average(const SimulationJob& job) { return std::make_unique<MovingAverage>(job); }

}  // namespace fieldwalk::geo
