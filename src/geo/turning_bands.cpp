#include "geo/turning_bands.h"

#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/spectrum.h"
#include "geo/turning_bands.kernel.h"

namespace fieldwalk::geo {

TurningBands::TurningBands(Device& device, Monitor& monitor, const Samples& scores, const Lattice& lattice,
                           const SimulationSettings& settings)
    : monitor_(monitor),
      settings_(settings),
      lattice_(lattice),
      quads_(static_cast<int>(ceil_div(settings.realisations, 4))),
      system_(device, monitor, scores, settings.variogram, settings.search),
      residuals_(device, quads_ * scores.size()) {
  if (settings.variogram.structures.empty()) settings_.lines = 0;
  timed_stage(device, monitor, "turning_bands", [&] {
    const Buffer<Wave> waves =
        upload(device, draw_waves(settings.variogram, lattice.step, settings.seed, 4 * quads_, settings_.lines));
    waves_ = {device, waves.size()};
    launch(device, fix_waves, waves.size(), waves, waves_);
    launch(device, find_residuals, quads_ * ceil_div(scores.size(), FW_LANES), arguments(0, 0), waves,
           system_.positions(), system_.values(), residuals_);
  });
}

BandsArgs TurningBands::arguments(Index points, int k) const {
  const auto amplitude = static_cast<float>(sqrt(2 * settings_.variogram.structured_sill() / max(settings_.lines, 1)));
  const auto nugget_deviation = static_cast<float>(sqrt(settings_.variogram.nugget));
  return {lattice_, settings_.seed, system_.values().size(), points, amplitude, nugget_deviation, settings_.lines, k};
}

Buffer<float> TurningBands::simulate(const Buffer<int>& cells) const {
  Device& device = cells.device();
  const Index points = cells.size() * points_per_block(lattice_);
  const Weights weights = system_.weigh(points_in(lattice_, cells));
  return timed_stage(device, monitor_, "turning_bands", [&] {
    Buffer<float> values(device, 4 * points * quads_);
    launch(device, simulate_points, quads_ * ceil_div(points, FW_LANES), arguments(points, weights.k), waves_, cells,
           weights.samples, weights.weights, system_.positions(), system_.values(), residuals_, values);
    return values;
  });
}

}  // namespace fieldwalk::geo
