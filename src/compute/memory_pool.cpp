#include "compute/memory_pool.h"

#include <algorithm>
#include <bit>
#include <new>

namespace fieldwalk {
namespace {

/// Sixteen sizes to an octave, so that arrays whose length drifts from step to step still find their old block.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max<std::size_t>(256, std::bit_floor(bytes) / 16);
  return std::max(step, (bytes + step - 1) / step * step);
}

}  // namespace

MemoryPool::Block MemoryPool::take(std::size_t bytes) {
  bytes = size_class(bytes);
  charge(bytes);
  if (const auto idle = idle_.find(bytes); idle != idle_.end()) {
    idle_bytes_ -= bytes;
    return {idle_.extract(idle).mapped(), bytes};
  }
  try {
    return {allocate(bytes), bytes};
  } catch (const std::bad_alloc&) {
    refund(bytes);
    throw OutOfDeviceMemory("the device is out of memory: {:.0f} MiB are in use and {:.0f} MiB more are needed. {}",
                            mebibytes(live_bytes_), mebibytes(bytes), advice_when_full());
  } catch (...) {
    refund(bytes);
    throw;
  }
}

Memory MemoryPool::allocate(std::size_t bytes) {
  // Idle blocks of sizes that are no longer asked for must not pile up.
  constexpr std::size_t always_kept = std::size_t{256} << 20;
  if (idle_bytes_ > std::max(peak_bytes_, always_kept) || live_bytes_ + idle_bytes_ > budget_) trim();
  try {
    return allocator_.allocate(bytes);
  } catch (const std::bad_alloc&) {
    trim();
    return allocator_.allocate(bytes);
  }
}

void MemoryPool::give_back(Block block) {
  if (held_back != nullptr) return held_back->push_back(block);
  idle_.emplace(block.bytes, block.memory);
  idle_bytes_ += block.bytes;
  refund(block.bytes);
}

void MemoryPool::charge(std::size_t bytes) {
  if (live_bytes_ + bytes > budget_) {
    refuse(bytes);
  }
  live_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, live_bytes_);
}

void MemoryPool::refuse(std::size_t more_bytes) const {
  throw OutOfDeviceMemory(
      "the job needs at least {:.1f} MiB of device memory, and may use {:.1f} MiB. Raise any {}, or use a larger {}",
      mebibytes(live_bytes_ + more_bytes), mebibytes(budget_), Key{"device_memory"}, Key{"device"});
}

void MemoryPool::trim() {
  for (const auto& [bytes, memory] : idle_) allocator_.release(memory, bytes);
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace fieldwalk
