#include "image/workflow/dose.h"

#include "base/text.h"
#include "grid/warp.h"

namespace fieldwalk::image {
namespace {

void check_phases(Index doses, const DosePhases& phases) {
  const auto count = static_cast<Index>(phases.count);
  if (count == 0 || (doses != 1 && doses != count))
    throw InputError("each field needs a dose, or all the same one, but there are {} and {}", counted(doses, "dose"),
                     counted(count, "field"));
  if (!phases.weights.empty() && phases.weights.size() != phases.count) {
    throw InputError("give a weight for each field, or none; there are {} and {}", counted(count, "field"),
                     counted(std::ssize(phases.weights), "weight"));
  }
  for (const double weight : phases.weights) {
    if (weight < 0 || !isfinite(weight))
      throw InputError("a weight is {}, but must be finite and not negative", weight);
  }
}

void check_dose(Monitor& monitor, const NamedVolume& dose) {
  const auto& [grid, values] = dose.voxels;
  const auto bad = std::ranges::find_if_not(values, [](float value) { return isfinite(value); });
  if (bad != values.end()) {
    const Int3 voxel = grid.voxel(bad - values.begin());
    throw InputError("{}: the dose at voxel ({}, {}, {}) is not finite", dose.name, voxel.x, voxel.y, voxel.z);
  }
  const float lowest = std::ranges::min(values);
  if (lowest < 0) monitor.warn(fmt::format("{}: it has values down to {:g}; is it a dose?", dose.name, lowest));
}

}  // namespace

HostVolume accumulate(Device& device, Monitor& monitor, const std::vector<NamedVolume>& doses, const DosePhases& phases,
                      const std::optional<Grid>& like) {
  check_phases(std::ssize(doses), phases);
  for (const NamedVolume& dose : doses) check_dose(monitor, dose);
  HostVolume sum;
  for (std::size_t phase = 0; phase < phases.count; ++phase) {
    monitor.progress("accumulating", static_cast<double>(phase) / static_cast<double>(phases.count));
    const Chain chain = phases.transform(phase);
    if (phase == 0) {
      sum.grid = chain.grid_for(like, doses[0].voxels.grid);
      sum.values.resize(sum.grid.voxels(), 0);
    }
    const NamedVolume& dose = doses[doses.size() == 1 ? 0 : phase];
    const HostVolume warped = download(warp(upload(device, dose.voxels), chain.displacements(device, sum.grid), 0));
    if (std::ranges::all_of(warped.values, [](float value) { return value == 0; }))
      monitor.warn(fmt::format("{}: none of its dose reaches the sum's grid", dose.name));
    const double weight = phases.weights.empty() ? 1 : phases.weights[phase];
    for (std::size_t i = 0; i < sum.values.size(); ++i) sum.values[i] += static_cast<float>(weight * warped.values[i]);
  }
  return sum;
}

}  // namespace fieldwalk::image
