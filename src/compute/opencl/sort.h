// Sort and scan for OpenCL, which has no library of its own for them.
#pragma once

#include "compute/buffer.h"

namespace fieldwalk::opencl {

void radix_sort(Device& device, Buffer<Uint64>& keys, Buffer<int>& values, KeyBits bits);
void scan_in_tiles(Device& device, Buffer<int>& values);

}  // namespace fieldwalk::opencl
