#include "grid/landing.h"

#include <numeric>

namespace fieldwalk {

Landing::Landing(Device& device, const std::vector<Index>& sizes) {
  const Index total = std::reduce(sizes.begin(), sizes.end());
  if (!device.info().is_gpu || 4 * total * sizeof(float) > device.pool().room()) return;
  for (const Index size : sizes) mapper_.add(device, arrays_.emplace_back(size));
}

HostArray<float> Landing::download(Voxels values) {
  const auto ready = std::ranges::find(arrays_, values.size(), std::ranges::ssize);
  if (ready == arrays_.end() || !values.is_on_device()) return std::move(values).download();
  HostArray<float> array = std::move(*ready);
  arrays_.erase(ready);
  values.whole().download(array);
  return array;
}

}  // namespace fieldwalk
