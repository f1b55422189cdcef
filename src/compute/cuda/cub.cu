#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "compute/cuda/cub.h"

namespace fieldwalk::cuda {

cudaError_t cub_sort_pairs(void* scratch, std::size_t& scratch_bytes, const Uint64* keys, Uint64* sorted_keys,
                           const int* values, int* sorted_values, int count, int first_bit, int end_bit) {
  return cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, keys, sorted_keys, values, sorted_values, count,
                                         first_bit, end_bit);
}

cudaError_t cub_exclusive_scan(void* scratch, std::size_t& scratch_bytes, int* values, Index count) {
  return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, values, count);
}

int oldest_architecture() {
  constexpr int rising[]{__CUDA_ARCH_LIST__};
  return rising[0];
}

}  // namespace fieldwalk::cuda
