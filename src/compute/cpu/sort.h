// A stable radix sort on the CPU's threads, from the lowest digit.
#pragma once

#include "compute/buffer.h"

namespace fieldwalk::cpu {

void radix_sort(Device& device, Buffer<Uint64>& keys, Buffer<int>& values, KeyBits bits);

}  // namespace fieldwalk::cpu
