// One list of stages with its fixed scan. It registers any number of moving scans, and measures each result.
#pragma once

#include "grid/landing.h"
#include "image/stage/stage.h"

namespace fieldwalk::image {

/// warped(x) = moving(x + field(x)). The inverse lies on the moving grid, and the rest on the fixed one.
struct Registration {
  HostField field, inverse;
  HostVolume warped, jacobian;
  std::optional<Affine> affine;  ///< From fixed to moving points, if a stage set one. The field includes it.
  Choice preset, metric;         ///< There is no metric if no intensities were used.
  Quality quality;
  std::vector<double> metric_history;  ///< Before each step of the optimisers.
};

/// The fixed scan's own work is done once. Each `PreparedScan` that it is given holds the image and any mask.
class Pipeline {
 public:
  Pipeline(const StageContext& context, Stages stages, const Scan& given, PreparedScan fixed);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() = default;

  /// The monitor is warned of a result that looks bad.
  Registration operator()(const Scan& given, PreparedScan moving);

  const PreparedScan& fixed() const { return fixed_; }

 private:
  bool uses_intensities() const;
  PreparedScan prepared(const Scan& given, PreparedScan scan) const;
  Registration measure(const PreparedScan& moving, Field& field, Landing& landing) const;

  StageContext context_;
  Stages stages_;
  PreparedScan fixed_;
  Pyramid pyramid_;
};

}  // namespace fieldwalk::image
