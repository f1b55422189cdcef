// CUB's sort and scan. As in CUB, a call without scratch memory only sets `scratch_bytes`.
#pragma once

#include <cuda_runtime_api.h>

#include "base/vector.h"

namespace fieldwalk::cuda {

cudaError_t cub_sort_pairs(void* scratch, std::size_t& scratch_bytes, const Uint64* keys, Uint64* sorted_keys,
                           const int* values, int* sorted_values, int count, int first_bit, int end_bit);
cudaError_t cub_exclusive_scan(void* scratch, std::size_t& scratch_bytes, int* values, Index count);

/// Of those that nvcc compiles for, as in 750.
int oldest_architecture();

}  // namespace fieldwalk::cuda
