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

/// The number of the first GPU, or the count of devices if there is none.
int first_gpu(const DeviceSurvey& survey) {
  return static_cast<int>(std::ranges::find(survey.devices, true, &DeviceInfo::is_gpu) - survey.devices.begin());
}

std::unique_ptr<Device> open_best(int threads) {
  if (!cuda::survey().devices.empty()) return cuda::open(0);
  const DeviceSurvey survey = opencl::survey();
  return first_gpu(survey) < std::ssize(survey.devices) ? opencl::open(first_gpu(survey)) : cpu::open(threads);
}

}  // namespace

void Device::in_slices(Index count, const std::function<void(Index, Index)>& run) const {
  Index length = on_pause ? Index{32} * info_.threads : count;
  for (Index first = 0; first < count;) {
    const Stopwatch watch;
    const Index end = min(first + length, count);
    run(std::exchange(first, end), end);
    const double seconds = watch.seconds();
    if (on_pause && seconds > 0.05) on_pause(static_cast<double>(end) / static_cast<double>(count));
    if (seconds < 0.1) length *= seconds < 0.01 ? 16 : 2;
  }
}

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

std::unique_ptr<Device> open_device(const std::string& name, int threads) {
  if (name == "auto") return open_best(threads);
  if (name == "cpu") return cpu::open(threads);
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex(R"((cuda|opencl)(?::(\d{1,4}))?)"))) {
    throw InputError("--device {}: expected auto, cpu, cuda[:N] or opencl[:N]", name);
  }
  const bool is_cuda = parts[1] == "cuda";
  const DeviceSurvey survey = is_cuda ? cuda::survey() : opencl::survey();
  const int preferred = first_gpu(survey) < std::ssize(survey.devices) ? first_gpu(survey) : 0;
  const int ordinal = parts[2].matched ? std::stoi(parts[2]) : preferred;
  if (ordinal >= std::ssize(survey.devices)) {
    throw InputError("--device {}: no such device{}. `fieldwalk devices` lists those that can be used here", name,
                     survey.notes.empty() ? "" : " (" + survey.notes.front() + ")");
  }
  return is_cuda ? cuda::open(ordinal) : opencl::open(ordinal);
}

}  // namespace fieldwalk
