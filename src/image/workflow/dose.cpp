#include "image/workflow/dose.h"

#include "base/text.h"
#include "grid/warp.h"
#include "settings/option.h"

namespace fieldwalk::image {

void DoseSum::check_counts(std::size_t doses, std::size_t transforms, const std::vector<double>& weights) {
  if (transforms == 0 || (doses != 1 && doses != transforms)) {
    throw InputError("there are {} and {}, but each field needs a dose, or all the same one",
                     counted(static_cast<Index>(doses), "dose"), counted(static_cast<Index>(transforms), "field"));
  }
  if (!weights.empty() && weights.size() != transforms) {
    throw InputError("there are {} and {}; give a weight for each field, or none",
                     counted(static_cast<Index>(transforms), "field"), counted(std::ssize(weights), "weight"));
  }
  for (const double weight : weights) {
    if (!(weight >= 0 && isfinite(weight)))
      throw InputError("a weight is {}, but must be finite and not negative", weight);
  }
}

void DoseSum::add(Monitor& monitor, const HostVolume& dose, const std::string& name, const Chain& chain,
                  double weight) {
  const auto bad = std::ranges::find_if_not(dose.values, [](float value) { return isfinite(value); });
  if (bad != dose.values.end()) {
    const Int3 voxel = dose.grid.voxel(bad - dose.values.begin());
    throw InputError("{}: the dose at voxel ({}, {}, {}) is not finite", name, voxel.x, voxel.y, voxel.z);
  }
  const float lowest = std::ranges::min(dose.values);
  if (lowest < 0) monitor.warn(fmt::format("{}: it has values down to {:g}; is it a dose?", name, lowest));
  const HostVolume warped = download(warp(upload(device_, dose), chain.displacements(device_, sum_.grid), 0));
  if (std::ranges::all_of(warped.values, [](float value) { return value == 0; }))
    monitor.warn(fmt::format("{}: none of its dose reaches the sum's grid", name));
  for (std::size_t i = 0; i < warped.values.size(); ++i)
    sum_.values[i] += static_cast<float>(weight * warped.values[i]);
}

}  // namespace fieldwalk::image
