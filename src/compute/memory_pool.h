// The pool from which all of a device's memory comes, with a budget and a record of its peak.
#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <vector>

#include "base/error.h"

namespace fieldwalk {

/// A block of device memory: a pointer on the CPU and on CUDA, and a cl_mem on OpenCL.
using Memory = void*;

inline double mebibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

class OutOfDeviceMemory : public RunError {
 public:
  using RunError::RunError;
};

inline std::string advice_when_full() {
  return fmt::format("End other programs that use the device, lower {}, or use another {}", Key{"device_memory"},
                     Key{"device"});
}

class Allocator {
 public:
  Allocator() = default;
  Allocator(const Allocator&) = delete;
  Allocator& operator=(const Allocator&) = delete;
  virtual ~Allocator() = default;

  /// Throws std::bad_alloc when the device is full.
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void release(Memory memory, std::size_t bytes) = 0;
};

/// The one source of device memory. It keeps freed blocks for reuse, because a driver's allocation takes longer than
/// most kernels. Work on a device runs in order, so a block can be handed on while its last kernel is still queued.
class MemoryPool {
 public:
  struct Block {
    Memory memory = nullptr;
    std::size_t bytes = 0;
  };

  explicit MemoryPool(Allocator& allocator) : allocator_(allocator) {}

  Block take(std::size_t bytes);
  void give_back(Block block);

  /// While this is set, blocks that are given back go there and stay in use: their kernels may run out of order.
  std::vector<Block>* held_back = nullptr;

  /// Counts memory that only the driver can allocate, such as a texture's, against the budget.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) { live_bytes_ -= bytes; }

  /// Returns the idle blocks to the driver.
  void trim();

  /// Caps the bytes alive at once; an allocation past it throws OutOfDeviceMemory.
  void set_budget(std::size_t bytes) { budget_ = bytes; }
  std::size_t budget() const { return budget_; }
  /// What is left of the budget.
  std::size_t room() const { return budget_ > live_bytes_ ? budget_ - live_bytes_ : 0; }
  /// Throws OutOfDeviceMemory, which says that this much more was needed.
  [[noreturn]] void refuse(std::size_t more_bytes) const;

  /// All that was taken from the driver, idle blocks included.
  std::size_t held_bytes() const { return live_bytes_ + idle_bytes_; }

  std::size_t peak_bytes() const { return peak_bytes_; }
  void reset_peak() { peak_bytes_ = live_bytes_; }

 private:
  Memory allocate(std::size_t bytes);

  Allocator& allocator_;
  std::multimap<std::size_t, Memory> idle_;
  std::size_t budget_ = std::numeric_limits<std::size_t>::max();
  std::size_t live_bytes_ = 0;
  std::size_t idle_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

}  // namespace fieldwalk
