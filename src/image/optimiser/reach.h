// The strength of the regulariser, which follows the scans by the residual whiteness principle (Almeida and Figueiredo
// 2013). Where the field is too stiff, neighbouring nodes are left pulling the same way. Where it has begun to fit
// noise, they pull opposite ways.
#pragma once

#include <utility>

#include "base/vector.h"

namespace fieldwalk::image {

/// The distance in nodes over which the regulariser spreads a pull: the fourth root of its weight over the metric's
/// Hessian. So it depends on neither the metric's scale nor the scan's.
class Reach {
 public:
  /// `smoothness` multiplies the weight, about.
  Reach(double smoothness, double least)
      : factor_(std::pow(smoothness, 0.25)), least_(least), own_(max(usual, least)) {}

  double nodes() const { return own_ * factor_; }

  /// Takes the correlation of the descents at neighbouring nodes. Returns whether the reach changed by much.
  bool adapt(double autocorrelation) {
    // Streaks and other artefacts are correlated too, so a short reach needs more evidence.
    const double allowed = 0.01 + 0.3 * max(0.0, usual - own_) + 0.25 * log(factor_);
    return scale(exp(clamp(3 * (allowed - autocorrelation), -0.25, 0.25)));
  }

  /// The same length is more of the next level's nodes, but its data are richer.
  void start_finer_level() { scale(1.3); }

 private:
  static constexpr double usual = 0.8;
  static constexpr double most = 1.5;

  bool scale(double by) {
    const double before = std::exchange(own_, clamp(own_ * by, least_, most));
    return fabs(own_ / before - 1) > 0.03;
  }

  double factor_, least_, own_;
};

}  // namespace fieldwalk::image
