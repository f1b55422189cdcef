// Multi-resolution pyramids. Each level of the fixed scan is made once, and serves every stage and moving scan.
#pragma once

#include <list>
#include <memory>

#include "image/metric/metric.h"

namespace fieldwalk::image {

/// The one at which vessels stand out most from noise. Keypoints and the reported local correlation use it.
inline constexpr Resolution vessel_resolution{2.4, 7};

/// Both scans at one resolution.
struct LevelPair {
  std::shared_ptr<const Level> fixed;
  Channels moving;  ///< On their own grid, in the moving scan's space.

  /// The moving channel at affine(x) for each voxel x of the fixed level, or NaN where there is none.
  Volume resampled(std::size_t channel, const Affine& affine);

  /// The same at affine(x + field(x)). The field lies on the fixed level's grid.
  Volume warped(std::size_t channel, const Affine& affine, const Field& field, bool is_cubic = false);
};

class Pyramid {
 public:
  explicit Pyramid(const PreparedScan& scan) : scan_(scan) {}

  const PreparedScan& scan() const { return scan_; }

  /// It is made at the first call, and kept.
  std::shared_ptr<const Level> level(const StageContext& context, const Metric& metric, Resolution resolution);

  /// `affine` is about right, and tells a descriptor how the moving scan is turned.
  LevelPair against(const StageContext& context, const Metric& metric, Resolution resolution,
                    const PreparedScan& moving, const Affine& affine);

 private:
  const PreparedScan& scan_;
  std::list<std::pair<const Metric*, std::shared_ptr<const Level>>> levels_;
};

}  // namespace fieldwalk::image
