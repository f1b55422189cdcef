// Accumulates dose over phases or fractions by direct dose mapping: sum(x) = the sum of weight * dose(T(x)). The dose
// is interpolated, so energy is not conserved where tissue is compressed.
#pragma once

#include <string>

#include "image/workflow/chain.h"

namespace fieldwalk::image {

class DoseSum {
 public:
  /// Refuses counts that do not fit. One dose may serve all the transforms, and without weights each is 1.
  static void check_counts(std::size_t doses, std::size_t transforms, const std::vector<double>& weights);

  DoseSum(Device& device, const Grid& grid) : device_(device), sum_{grid, HostArray<float>(grid.voxels(), 0)} {}

  /// The chain leads from the sum's space to the dose's. Beyond its grid a dose is 0. The name is for messages.
  void add(Monitor& monitor, const HostVolume& dose, const std::string& name, const Chain& chain, double weight);

  const HostVolume& sum() const { return sum_; }

 private:
  Device& device_;
  HostVolume sum_;
};

}  // namespace fieldwalk::image
