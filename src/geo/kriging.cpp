#include "geo/kriging.h"

#include "compute/stage.h"

namespace fieldwalk::geo {

KrigedBlocks krige(Device& device, Monitor& monitor, const Samples& samples, const BlockModel& model,
                   const KrigingSettings& settings, const Reserves& reserves) {
  const KrigingSystem system(device, monitor, samples, settings.variogram, settings.search);
  KrigedBlocks blocks{
      HostArray<double>(model.size()), HostArray<double>(model.size()), HostArray<float>(model.size()), {reserves, 1}};
  for_each_tile(
      device, monitor, "kriging", model, system.bytes_per_target(), [&](Index first, const Buffer<int>& cells) {
        const Estimates tile = system.estimate(points_in(model.grid.centres(), cells), model.grid, settings.mean);
        timed_stage(device, monitor, "reserves", [&] { blocks.grade_tonnage.add(tile.values); });
        tile.values.download(std::span(blocks.estimates).subspan(first, cells.size()));
        tile.variances.download(std::span(blocks.variances).subspan(first, cells.size()));
        tile.samples.download(std::span(blocks.samples).subspan(first, cells.size()));
      });
  return blocks;
}

}  // namespace fieldwalk::geo
