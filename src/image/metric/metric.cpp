#include "image/metric/metric.h"

#include "image/metric/metric.kernel.h"
#include "settings/option.h"

namespace fieldwalk::image {

Buffer<CellSums> Metric::linearise(const Level& fixed, const WarpedChannel& warped) const {
  auto sums = Buffer<CellSums>::zeros(fixed.device(), fixed.nodes.voxels());
  for (std::size_t channel = 0; channel < fixed.features.size(); ++channel)
    fixed.on_cells(add_channel, channel, warped(channel), 1 / static_cast<float>(fixed.features.size()), sums);
  return sums;
}

std::vector<std::string> metric_names() {
#define FW_METRIC_NAME(name) #name,
  return {FW_EACH_METRIC(FW_METRIC_NAME)};
#undef FW_METRIC_NAME
}

const Metric& metric_named(const std::string& name) {
#define FW_METRIC_ADDRESS(name) &name##_metric(),
  const std::array metrics{FW_EACH_METRIC(FW_METRIC_ADDRESS)};
#undef FW_METRIC_ADDRESS
  return *metrics.at(require_choice("metric", name, metric_names()));
}

double relative_cost(const Buffer<CellSums>& sums) {
  Buffer<float> rows(sums.device(), 2 * sums.size());
  launch(sums.device(), list_costs, sums.size(), sums.size(), sums, rows);
  const std::vector<double> totals = reduce_rows(rows, Reduction::sum, 2);
  return totals[1] > 0 ? totals[0] / totals[1] : 1;
}

Channels one_channel(Volume volume) {
  Channels channels;
  channels.push_back(std::move(volume));
  return channels;
}

Channels unit_range(const LevelImage& image) {
  const double width = image.window.high - image.window.low;
  return one_channel(windowed(image.values, {image.window.low, 0, width, 1 / max(width, 1e-15)}));
}

}  // namespace fieldwalk::image
