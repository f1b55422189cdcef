// The sum of squared differences (SSD) of the intensities, clamped to the range that both scans have. Lungs are first
// taken about their own medians, but an uneven change of density still misleads it.
#include "image/metric/metric.h"

namespace fieldwalk::image {
namespace {

class Ssd final : public Metric {
 public:
  Channels features(const StageContext& /*context*/, LevelImage image) const override {
    return one_channel(std::move(image.values));
  }
  bool needs_common_window() const override { return true; }
};

}  // namespace

const Metric& ssd_metric() {
  static const Ssd metric;
  return metric;
}

}  // namespace fieldwalk::image
