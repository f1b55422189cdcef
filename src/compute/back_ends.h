// What each back end offers to `open_device`.
#pragma once

#include <memory>
#include <vector>

#include "compute/buffer.h"

namespace fieldwalk {

namespace cpu {
DeviceInfo describe(int threads);
std::unique_ptr<Device> open(int threads);
void parallel_copy(void* to, const void* from, std::size_t bytes);
}  // namespace cpu

namespace cuda {
DeviceSurvey survey();
std::unique_ptr<Device> open(int ordinal);
}  // namespace cuda

namespace opencl {
DeviceSurvey survey();
std::unique_ptr<Device> open(int ordinal);
}  // namespace opencl

}  // namespace fieldwalk
