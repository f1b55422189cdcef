#pragma once

#include "sph/hydro.h"
#include "sph/outlook.h"

namespace fieldwalk::sph {

/// The sums of sph/hydro.h for one step, with copies of the other ranks' gas that is within reach.
class Halo {
 public:
  Halo(const Outlook& own, const Settings& settings, const Units& units)
      : own_(own), settings_(settings), units_(units) {}

  Density density(Density guess);

  /// After `density`. The array may go on past the rank's own gas.
  Buffer<GasRates> rates(const Flow& flow, Buffer<int>& is_woken);

  Index copies() const { return route_ ? all_.tree.points.size() - own_.size() : 0; }

 private:
  Route select(std::span<const Node> nodes, const Buffer<float>& reaches) const;

  Outlook own_;
  const Settings& settings_;
  const Units& units_;
  std::optional<Route> route_;
  Bodies all_;
};

}  // namespace fieldwalk::sph
