#include "grid/landing.h"

#include <omp.h>

#include <numeric>

namespace fieldwalk {
namespace {

HostArray<float> array_with_pages(Index size, int threads) {
  constexpr Index floats_per_page = 1024;
  HostArray<float> array(size);
#pragma omp parallel for num_threads(threads)
  for (Index i = 0; i < size; i += floats_per_page) array[i] = 0;
  return array;
}

}  // namespace

Landing::Landing(Device& device, const std::vector<Index>& sizes) {
  const Index total = std::reduce(sizes.begin(), sizes.end());
  const int spare_threads = omp_get_max_threads() / 2;
  if (!device.info().is_gpu || spare_threads == 0 || 4 * total * sizeof(float) > device.pool().room()) return;
  for (const Index size : sizes) {
    const int threads = max(1, static_cast<int>(spare_threads * size / total));
    arrays_.emplace_back(size, std::async(std::launch::async, array_with_pages, size, threads));
  }
}

HostArray<float> Landing::download(Voxels values) {
  const auto ready = std::ranges::find(arrays_, values.size(), [](const auto& array) { return array.first; });
  if (ready == arrays_.end() || !values.is_on_device()) return std::move(values).download();
  HostArray<float> array = ready->second.get();
  arrays_.erase(ready);
  values.whole().download(array);
  return array;
}

}  // namespace fieldwalk
