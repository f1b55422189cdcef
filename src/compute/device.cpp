#include "compute/device.h"

#include <algorithm>
#include <regex>
#include <utility>

#include "compute/back_ends.h"

namespace fieldwalk {

#ifndef FIELDWALK_CUDA
DeviceSurvey cuda::survey() { return {{}, {"CUDA: this program was built without nvcc"}}; }
std::unique_ptr<Device> cuda::open(int /*ordinal*/) { throw InputError("{}", survey().notes.front()); }
#endif

namespace {

std::unique_ptr<Device> open_best(int threads, int turn) {
  if (const std::optional<int> gpu = cuda::survey().gpu_in_turn(turn)) return cuda::open(*gpu);
  const std::optional<int> gpu = opencl::survey().gpu_in_turn(turn);
  return gpu ? opencl::open(*gpu) : cpu::open(threads);
}

class HostTimeline final : public Timeline {
 public:
  explicit HostTimeline(Device& device) : device_(device) {}

  void mark(int number) override {
    device_.synchronise();
    marks_.resize(number);
    marks_.push_back(watch_.seconds());
  }
  double seconds_between(int earlier, int later) override { return marks_[later] - marks_[earlier]; }

 private:
  Device& device_;
  Stopwatch watch_;
  std::vector<double> marks_;
};

}  // namespace

std::optional<int> DeviceSurvey::gpu_in_turn(int turn) const {
  std::vector<int> gpus;
  for (int ordinal = 0; ordinal < std::ssize(devices); ++ordinal) {
    if (devices[ordinal].is_gpu && devices[ordinal].fault.empty()) gpus.push_back(ordinal);
  }
  return gpus.empty() ? std::nullopt : std::optional(gpus[turn % gpus.size()]);
}

void Device::in_slices(Index count, const std::function<void(Index, Index)>& run) {
  Index length = on_pause ? Index{32} * info_.threads : count;
  for (Index first = 0; first < count;) {
    const Stopwatch watch;
    const Index end = min(first + length, count);
    run(std::exchange(first, end), end);
    const double seconds = watch.seconds();
    if (on_pause) seconds_since_pause_ += seconds;
    if (on_pause && seconds_since_pause_ > 0.05) {
      seconds_since_pause_ = 0;
      on_pause(static_cast<double>(end) / static_cast<double>(count));
    }
    if (seconds < 0.1) length *= seconds < 0.01 ? 16 : 2;
  }
}

void Device::limit_memory(std::optional<std::size_t> cap) {
  // A driver rounds its allocations up, and loads kernels as they are first used.
  const std::size_t usable = free_bytes() + pool_.held_bytes();
  const std::size_t spare =
      std::min(std::clamp(usable / 16, std::size_t{32} << 20, std::size_t{256} << 20), usable / 4);
  pool_.set_budget(std::min(cap.value_or(usable), usable - spare));
}

std::shared_ptr<void> Device::fork(const std::function<void()>& work) {
  work();
  return {};
}

std::unique_ptr<Timeline> Device::make_timeline() { return std::make_unique<HostTimeline>(*this); }

void Device::enqueue(const KernelCall& call) {
  throw RunError("{} cannot run the kernel {}", description(), call.kernel.name);
}

Texture Device::make_texture(const Buffer<float>& /*voxels*/, Int3 /*size*/) {
  throw InputError("the texture units are used only through CUDA, and the device is {}", description());
}

DeviceSurvey survey_devices(int threads) {
  DeviceSurvey all = cuda::survey();
  const DeviceSurvey opencl = opencl::survey();
  all.devices.insert(all.devices.end(), opencl.devices.begin(), opencl.devices.end());
  all.notes.insert(all.notes.end(), opencl.notes.begin(), opencl.notes.end());
  all.devices.push_back(cpu::describe(threads));
  return all;
}

std::unique_ptr<Device> open_device(const std::string& name, int threads, int turn) {
  if (name == "auto") return open_best(threads, turn);
  if (name == "cpu") return cpu::open(threads);
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex(R"((cuda|opencl)(?::(\d{1,4}))?)"))) {
    throw InputError("{} {}: expected auto, cpu, cuda[:N] or opencl[:N]", Key{"device"}, name);
  }
  const bool is_cuda = parts[1] == "cuda";
  const DeviceSurvey survey = is_cuda ? cuda::survey() : opencl::survey();
  const int ordinal = parts[2].matched ? std::stoi(parts[2]) : survey.gpu_in_turn(turn).value_or(0);
  if (ordinal >= std::ssize(survey.devices)) {
    throw InputError("{} {}: no such device{}. `fieldwalk devices` lists those that can be used here", Key{"device"},
                     name, survey.notes.empty() ? "" : " (" + survey.notes.front() + ")");
  }
  if (const DeviceInfo& info = survey.devices[ordinal]; !info.fault.empty())
    throw InputError("{} {} {}. Choose another {}", info.id, info.name, info.fault, Key{"device"});
  return is_cuda ? cuda::open(ordinal) : opencl::open(ordinal);
}

}  // namespace fieldwalk
