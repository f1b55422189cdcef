// Similarity metrics. Each turns a scan into channels of features, and a pair of those into the normal equations for a
// displacement of each cell of voxels. The optimisers see nothing else, so any metric fits any transform.
#pragma once

#include <functional>

#include "image/metric/level.h"
#include "image/scan/scan.h"
#include "image/stage/context.h"

namespace fieldwalk::image {

/// A windowed scan at one level of a pyramid. Its grid lies in the fixed scan's space.
struct LevelImage {
  Volume values;
  double spacing;  ///< The level's, in mm. Voxels are larger along an axis on which the scan's own are.
  Window window;   ///< The scan's own, whose width tells its contrast.
  Matrix3 steps;   ///< Its rows lead from a voxel of the fixed level to the next along each axis.
};

/// Gives a channel of the moving scan on the fixed level's grid. One at a time saves memory.
using WarpedChannel = std::function<Volume(std::size_t channel)>;

class Metric {
 public:
  Metric() = default;
  Metric(const Metric&) = delete;
  Metric& operator=(const Metric&) = delete;
  virtual ~Metric() = default;

  /// One channel, or several for a descriptor such as MIND.
  virtual Channels features(const StageContext& context, LevelImage image) const = 0;

  /// By default the cost is the channels' mean squared difference. Those of unrelated scans should then differ by about
  /// 1, since the robust weight is set against that.
  virtual Buffer<CellSums> linearise(const Level& fixed, const WarpedChannel& warped) const;

  /// The nearest metric whose cost is that default, which demons needs.
  virtual const Metric& as_squared_differences() const { return *this; }

  /// Whether both scans must be brought to their `common_window` first.
  virtual bool needs_common_window() const { return false; }
};

// Each metric is a module of this folder, which defines `name_metric()`, and a line of this list.
// clang-format off
#define FW_EACH_METRIC(METRIC) \
  METRIC(lncc) \
  METRIC(mi) \
  METRIC(mind) \
  METRIC(normalised_ssd) \
  METRIC(ssd)
// clang-format on

#define FW_DECLARE_METRIC(name) const Metric& name##_metric();
FW_EACH_METRIC(FW_DECLARE_METRIC)
#undef FW_DECLARE_METRIC

std::vector<std::string> metric_names();

/// Throws a SettingError that lists the names.
const Metric& metric_named(const std::string& name);

/// The cost over that of unrelated scans, so 0 is perfect and 1 is bad.
double relative_cost(const Buffer<CellSums>& sums);

Channels one_channel(Volume volume);

/// The one channel of the values, scaled so that their window runs from 0 to 1.
Channels unit_range(const LevelImage& image);

}  // namespace fieldwalk::image
