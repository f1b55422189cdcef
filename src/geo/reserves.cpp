#include "geo/reserves.h"

#include "base/statistics.h"
#include "compute/algorithms.h"
#include "compute/launch.h"
#include "geo/reserves.kernel.h"

namespace fieldwalk::geo {

GradeTonnage::GradeTonnage(Reserves reserves, Index realisations)
    : reserves_(std::move(reserves)), realisations_(realisations), sums_(2 * realisations * cutoffs().size()) {}

void GradeTonnage::add(Device& device, const Buffer<float>& singles, const Buffer<double>& doubles, Index blocks) {
  if (sums_.empty()) return;
  const TallyArgs args{blocks, ceil_div(blocks, blocks_per_span), static_cast<int>(cutoffs().size())};
  Buffer<double> partials(device, std::ssize(sums_) * args.spans * FW_LANES);
  launch(device, tally_grades, realisations_ * args.spans, args, upload(device, cutoffs()), singles, doubles, partials);
  std::ranges::transform(sums_, reduce_rows(partials, Reduction::sum, std::ssize(sums_)), sums_.begin(), std::plus{});
}

Ore GradeTonnage::at(Index cutoff, Index realisation) const {
  const Index place = 2 * (realisation * std::ssize(cutoffs()) + cutoff);
  const double blocks = sums_[place];
  const double grades = sums_[place + 1];
  return {blocks, blocks * reserves_.tonnes_per_block, grades / blocks,
          grades * reserves_.tonnes_per_block * reserves_.metal_per_grade};
}

GradeTonnage::Spread GradeTonnage::spread(Index cutoff, double Ore::* quantity) const {
  std::vector<double> values;
  for (Index realisation = 0; realisation < realisations_; ++realisation) {
    const double value = at(cutoff, realisation).*quantity;
    if (isfinite(value)) values.push_back(value);
  }
  return {mean(values), percentile(values, 10), percentile(values, 50), percentile(values, 90)};
}

}  // namespace fieldwalk::geo
