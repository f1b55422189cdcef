#pragma once

#include <vector>

#include "compute/buffer.h"

namespace fieldwalk::geo {

struct Reserves {
  std::vector<double> cutoffs;
  double tonnes_per_block = 1;
  double metal_per_grade = 1;  ///< The share of metal in ore of grade 1.
};

/// What lies at or above a cutoff. The grade of nothing is NaN.
struct Ore {
  double blocks, tonnes, grade, metal;
};

/// Sums of blocks at each cutoff, for each realisation, gathered tile by tile.
class GradeTonnage {
 public:
  GradeTonnage(Reserves reserves, Index realisations);

  /// Each realisation's row of `blocks` grades. NaN counts at no cutoff.
  void add(const Buffer<float>& grades, Index blocks) { add(grades.device(), grades, {}, blocks); }
  void add(const Buffer<double>& grades) { add(grades.device(), {}, grades, grades.size()); }

  const std::vector<double>& cutoffs() const { return reserves_.cutoffs; }
  Ore at(Index cutoff, Index realisation = 0) const;

  /// A quantity over the realisations in which it is defined.
  struct Spread {
    double mean, p10, p50, p90;
  };
  Spread spread(Index cutoff, double Ore::* quantity) const;

 private:
  void add(Device& device, const Buffer<float>& singles, const Buffer<double>& doubles, Index blocks);

  Reserves reserves_;
  Index realisations_;
  std::vector<double> sums_;
};

}  // namespace fieldwalk::geo
