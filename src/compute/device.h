// The interface that every back end has, and how one is found and opened.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/stopwatch.h"
#include "base/vector.h"
#include "compute/kernel.h"
#include "compute/memory_pool.h"

namespace fieldwalk {

template <class T>
class Buffer;

struct DeviceInfo {
  std::string id;  ///< As `--device` takes it.
  std::string name;
  std::size_t memory_bytes = 0;
  bool is_gpu = false;
  int threads = 0;          ///< Positive only where kernels run on the program's own threads.
  int resident_groups = 1;  ///< Enough groups to keep the whole device busy.
  std::size_t largest_buffer = std::numeric_limits<std::size_t>::max();  ///< In bytes.
  std::string fault;                                                     ///< Why it cannot be used, if it cannot.
};

struct DeviceSurvey {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> notes;  ///< Why a back end offers nothing.

  /// The place of one of the GPUs that can be used, if there are any.
  std::optional<int> gpu_in_turn(int turn) const;
};

struct KernelArgument {
  const void* value;
  std::size_t bytes;
};

struct KernelCall {
  const KernelInfo& kernel;
  Index count;  ///< Items or groups.
  Int3 size;    ///< Voxels.
  std::span<const KernelArgument> arguments;
};

/// A volume behind the texture units, which lives until this is destroyed.
using Texture = std::shared_ptr<const Uint64>;

/// The bits of the keys that a sort looks at. Those from `end` on must be 0.
struct KeyBits {
  int first = 0, end = 64;
};

struct LaunchTotal {
  Index launches = 0;
  double seconds = 0;
};

/// Moments in a device's work, for timing it.
class Timeline {
 public:
  Timeline() = default;
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  virtual ~Timeline() = default;

  /// Gives this number, which is at most the count of those so far, to the moment when the queued work ends.
  virtual void mark(int number) = 0;
  /// This waits for the later one.
  virtual double seconds_between(int earlier, int later) = 0;
};

/// A processor and its memory. Its work runs in order, and the host waits only in `download` and `synchronise`.
/// Callers use Buffer, `launch` and compute/algorithms.h in place of the raw operations.
class Device : private Allocator {
 public:
  const DeviceInfo& info() const { return info_; }
  std::string description() const { return info_.id + " " + info_.name; }
  MemoryPool& pool() { return pool_; }

  virtual void upload(Memory to, std::size_t offset, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, Memory from, std::size_t offset, std::size_t bytes) = 0;
  virtual void copy(Memory to, std::size_t to_offset, Memory from, std::size_t from_offset, std::size_t bytes) = 0;
  virtual void zero(Memory memory, std::size_t bytes) = 0;
  virtual void synchronise() = 0;

  /// Calls `transfers`, whose uploads and downloads run beside the queued kernels and are done when this returns. Those
  /// kernels must not use the same memory.
  virtual void beside_kernels(const std::function<void()>& transfers) { transfers(); }

  /// Calls `work`, whose kernels may run beside those that are queued after it, until the result dies. Until then,
  /// neither may write or free what the other uses.
  [[nodiscard]] virtual std::shared_ptr<void> fork(const std::function<void()>& work);

  /// On CUDA, its marks do not make the host wait.
  virtual std::unique_ptr<Timeline> make_timeline();

  /// Makes this the calling thread's device, for as long as the result lives.
  [[nodiscard]] virtual std::shared_ptr<void> select() { return {}; }

  /// What the driver says is free, or all the memory where it does not say.
  virtual std::size_t free_bytes() const { return info_.memory_bytes; }

  /// Sets the pool's budget to what is free now, or to a lower `cap`.
  void limit_memory(std::optional<std::size_t> cap);

  /// All that Buffers have uploaded and downloaded.
  std::size_t transferred_bytes = 0;
  /// Counts these, and the peak of memory, from now.
  void reset_usage() {
    pool_.reset_peak();
    transferred_bytes = 0;
  }

  virtual void sort_pairs(Buffer<Uint64>& keys, Buffer<int>& values, KeyBits bits) = 0;
  virtual void exclusive_scan(Buffer<int>& values) = 0;

  /// Queues a kernel. The CPU has no queue: `launch` calls the kernel's body itself.
  virtual void enqueue(const KernelCall& call);

  /// A CPU's kernels pause now and then to call this with their fraction done. It may throw, which abandons the kernel.
  std::function<void(double fraction)> on_pause;
  void in_slices(Index count, const std::function<void(Index first, Index end)>& run);

  virtual bool has_textures() const { return false; }
  virtual Texture make_texture(const Buffer<float>& voxels, Int3 size);

  /// From now on the host waits for each launch, to time it.
  void start_profile() { profiling_ = true; }
  const std::map<std::string, LaunchTotal>& profile() const { return profile_; }

  /// The launches and transfers so far.
  Index operations() const { return operations_; }

  template <class Work>
  void profiled(const char* label, const Work& work) {
    ++operations_;
    if (!profiling_) return work();
    synchronise();
    const Stopwatch watch;
    work();
    synchronise();
    LaunchTotal& total = profile_[label];
    total = {total.launches + 1, total.seconds + watch.seconds()};
  }

 protected:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}

 private:
  DeviceInfo info_;
  MemoryPool pool_{*this};
  double seconds_since_pause_ = 0;  ///< It spans kernels, so that a long series of short ones pauses too.
  Index operations_ = 0;
  bool profiling_ = false;
  std::map<std::string, LaunchTotal> profile_;
};

DeviceSurvey survey_devices(int threads = 0);

/// Opens "auto", "cpu", "cuda[:N]" or "opencl[:N]". No threads means all cores. Without an N, the processes of one
/// machine take its GPUs in turn.
std::unique_ptr<Device> open_device(const std::string& name, int threads = 0, int turn = 0);

}  // namespace fieldwalk
