// An OpenCL device, which compiles each kernel file when it is first launched.
#include <array>

#include "base/maths.shared.h"
#include "base/text.h"
#include "compute/back_ends.h"
#include "compute/opencl/loader.h"
#include "compute/opencl/sort.h"
#include "compute/opencl/source.h"
#include "compute/staging.h"

namespace fieldwalk::opencl {
namespace {

constexpr std::size_t gpu_group_items = 32;

void check(cl_int status, const char* action) {
  // A driver may allocate a buffer only at its first use. NVIDIA's blames the host for a GPU too full to open.
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
    throw OutOfDeviceMemory("the device or its driver ran out of memory in {}. {}", action, advice_when_full());
  if (status != CL_SUCCESS) throw RunError("OpenCL failed in {} with error {}", action, status);
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

/// Calls one of the clCreate functions, whose last argument receives the status.
template <class Handle, class Create, class... Args>
Owned<Handle> create(const char* action, cl_int (*release)(Handle), Create function, Args... args) {
  cl_int status = CL_SUCCESS;
  Owned<Handle> handle(function(args..., &status), release);
  check(status, action);
  return handle;
}

template <class T>
T property(cl_device_id device, cl_device_info name) {
  T value{};
  check(api().clGetDeviceInfo(device, name, sizeof(value), &value, nullptr), "describing the device");
  return value;
}

std::string text_property(cl_device_id device, cl_device_info name) {
  return std::string(trim(property<std::array<char, 1024>>(device, name).data()));
}

std::vector<cl_device_id> all_devices() {
  constexpr cl_uint max_count = 64;
  std::array<cl_platform_id, max_count> platforms{};
  cl_uint platform_count = 0;
  if (api().library == nullptr) return {};
  // Some loaders cut this list up where it stands in the environment, which hides drivers from child processes.
  char* const drivers = std::getenv("OCL_ICD_FILENAMES");
  const std::string whole = drivers != nullptr ? drivers : "";
  const cl_int status = api().clGetPlatformIDs(max_count, platforms.data(), &platform_count);
  if (drivers != nullptr) std::ranges::copy(whole, drivers);
  if (status != CL_SUCCESS) return {};
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : std::span(platforms).first(std::min(max_count, platform_count))) {
    std::array<cl_device_id, max_count> devices{};
    cl_uint count = 0;
    if (api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, max_count, devices.data(), &count) != CL_SUCCESS) continue;
    all.insert(all.end(), devices.begin(), devices.begin() + std::min(max_count, count));
  }
  return all;
}

DeviceInfo describe(cl_device_id device, std::size_t ordinal) {
  DeviceInfo info;
  info.id = fmt::format("opencl:{}", ordinal);
  info.name = text_property(device, CL_DEVICE_NAME);
  info.memory_bytes = property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.is_gpu = (property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  info.resident_groups =
      (info.is_gpu ? 16 : 4) * static_cast<int>(property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  // The pool rounds a request up by as much as a sixteenth.
  info.largest_buffer = property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 17 * 16;
  // Before OpenCL 1.2, the question itself fails on a device without them.
  cl_device_fp_config doubles = 0;
  api().clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, nullptr);
  if (doubles == 0) info.fault = "has no double precision, which positions need";
  if (info.is_gpu && property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) < gpu_group_items)
    info.fault = fmt::format("has work-groups of under {} items", gpu_group_items);
  return info;
}

/// A driver pins the memory of a buffer that it allocates on the host, for as long as that is mapped.
class OpenClStaging final : public Staging {
 public:
  OpenClStaging(cl_context context, cl_command_queue queue)
      : queue_(queue),
        pinned_(create("pinning memory", api().clReleaseMemObject, api().clCreateBuffer, context,
                       cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, 2 * chunk, nullptr)) {
    cl_int status = CL_SUCCESS;
    mapped_ = api().clEnqueueMapBuffer(queue, pinned_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 2 * chunk, 0,
                                       nullptr, nullptr, &status);
    check(status, "pinning memory");
  }
  OpenClStaging(const OpenClStaging&) = delete;
  OpenClStaging& operator=(const OpenClStaging&) = delete;
  ~OpenClStaging() override {
    api().clEnqueueUnmapMemObject(queue_, pinned_.get(), mapped_, 0, nullptr, nullptr);
    api().clFinish(queue_);
  }

 private:
  char* memory(int side) const { return static_cast<char*>(mapped_) + side * chunk; }

  void* when_idle(int side) override {
    if (cl_event event = transfers_[side].get()) check(api().clWaitForEvents(1, &event), "a transfer");
    return memory(side);
  }
  void start_upload(int side, Memory to, std::size_t offset, std::size_t bytes) override {
    start(api().clEnqueueWriteBuffer, side, to, offset, bytes);
  }
  void start_download(int side, Memory from, std::size_t offset, std::size_t bytes) override {
    start(api().clEnqueueReadBuffer, side, from, offset, bytes);
  }

  template <class Enqueue>
  void start(Enqueue enqueue, int side, Memory buffer, std::size_t offset, std::size_t bytes) {
    cl_event event = nullptr;
    check(enqueue(queue_, cl_mem(buffer), CL_FALSE, offset, bytes, memory(side), 0, nullptr, &event), "a transfer");
    transfers_[side].reset(event);
    check(api().clFlush(queue_), "a transfer");
  }

  cl_command_queue queue_;
  Owned<cl_mem> pinned_;
  void* mapped_ = nullptr;
  std::array<Owned<cl_event>, 2> transfers_{{{nullptr, api().clReleaseEvent}, {nullptr, api().clReleaseEvent}}};
};

struct BuiltKernel {
  Owned<cl_kernel> kernel;
  std::size_t max_items = 1;  ///< In a work-group. It falls with the registers that the kernel takes.
};

class OpenClDevice final : public Device {
 public:
  OpenClDevice(cl_device_id device, int ordinal)
      : Device(describe(device, ordinal)),
        device_(device),
        context_(create("opening the device", api().clReleaseContext, api().clCreateContext, nullptr, 1U, &device_,
                        nullptr, nullptr)),
        queue_(new_queue()) {
    // A simulator has little memory, and would trace every byte of these buffers at each launch.
    if (info().memory_bytes > 16 * Staging::chunk)
      stagings_.among_kernels = std::make_unique<OpenClStaging>(context_.get(), queue_.get());
  }

  ~OpenClDevice() override {
    api().clFinish(queue_.get());
    pool().trim();
  }

  void upload(Memory to, std::size_t offset, const void* from, std::size_t bytes) override {
    if (Staging* staging = stagings_.for_transfer(bytes)) return staging->upload(to, offset, from, bytes);
    check(api().clEnqueueWriteBuffer(queue_.get(), cl_mem(to), CL_TRUE, offset, bytes, from, 0, nullptr, nullptr),
          "an upload");
  }
  void download(void* to, Memory from, std::size_t offset, std::size_t bytes) override {
    if (Staging* staging = stagings_.for_transfer(bytes)) return staging->download(to, from, offset, bytes);
    check(api().clEnqueueReadBuffer(queue_.get(), cl_mem(from), CL_TRUE, offset, bytes, to, 0, nullptr, nullptr),
          "a download");
  }
  void copy(Memory to, std::size_t to_offset, Memory from, std::size_t from_offset, std::size_t bytes) override {
    check(api().clEnqueueCopyBuffer(queue_.get(), cl_mem(from), cl_mem(to), from_offset, to_offset, bytes, 0, nullptr,
                                    nullptr),
          "a copy");
  }
  void zero(Memory memory, std::size_t bytes) override {
    const cl_uint pattern = 0;
    const std::size_t width = bytes % sizeof(pattern) == 0 ? sizeof(pattern) : 1;
    check(api().clEnqueueFillBuffer(queue_.get(), cl_mem(memory), &pattern, width, 0, bytes, 0, nullptr, nullptr),
          "zeroing");
  }
  void synchronise() override { check(api().clFinish(queue_.get()), "a kernel"); }
  void beside_kernels(const std::function<void()>& transfers) override {
    if (!stagings_.beside_kernels) {
      side_queue_ = new_queue();
      stagings_.beside_kernels = std::make_unique<OpenClStaging>(context_.get(), side_queue_.get());
    }
    check(api().clFlush(queue_.get()), "a kernel");
    stagings_.run_beside_kernels(transfers);
    check(api().clFinish(side_queue_.get()), "a transfer");
  }

  void sort_pairs(Buffer<Uint64>& keys, Buffer<int>& values, KeyBits bits) override {
    radix_sort(*this, keys, values, bits);
  }
  void exclusive_scan(Buffer<int>& values) override { scan_in_tiles(*this, values); }

  void enqueue(const KernelCall& call) override {
    const auto& [owned, max_items] = kernel_for(call.kernel);
    cl_kernel kernel = owned.get();
    const bool voxels = call.kernel.shape == KernelShape::voxel;
    cl_uint index = 0;
    const auto set = [&](KernelArgument argument) {
      check(api().clSetKernelArg(kernel, index++, argument.bytes, argument.value), call.kernel.name);
    };
    set(voxels ? KernelArgument{&call.size, sizeof(call.size)} : KernelArgument{&call.count, sizeof(call.count)});
    std::ranges::for_each(call.arguments, set);

    std::array<std::size_t, 3> local{min<std::size_t>(item_block, max_items), 1, 1};
    std::array<Index, 3> extent{call.count, 1, 1};
    if (voxels) {
      local = {min<std::size_t>(voxel_block_x, max_items),
               clamp<std::size_t>(max_items / voxel_block_x, 1, voxel_block_y), 1};
      extent = {call.size.x, call.size.y, call.size.z};
    } else if (call.kernel.shape == KernelShape::group) {
      local[0] = info().is_gpu ? gpu_group_items : 1;
      if (local[0] > max_items)
        throw RunError("{} cannot run {} items of {} together; use another {}", description(), local[0],
                       call.kernel.name, Key{"device"});
      extent[0] *= static_cast<Index>(local[0]);
    }
    std::array<std::size_t, 3> global{};
    for (int axis = 0; axis < 3; ++axis) global[axis] = ceil_div(extent[axis], Index(local[axis])) * local[axis];
    check(api().clEnqueueNDRangeKernel(queue_.get(), kernel, 3, nullptr, global.data(), local.data(), 0, nullptr,
                                       nullptr),
          call.kernel.name);
  }

 private:
  Owned<cl_command_queue> new_queue() const {
    return create("making a queue", api().clReleaseCommandQueue, api().clCreateCommandQueue, context_.get(), device_,
                  cl_command_queue_properties{0});
  }

  Memory allocate(std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    Memory memory = api().clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
    if (status == CL_INVALID_BUFFER_SIZE) {
      throw OutOfDeviceMemory(
          "an array takes {:.0f} MiB, but {} allows {:.0f} MiB in one. Give a lower {}, or use another {}",
          mebibytes(bytes), description(), mebibytes(info().largest_buffer), Key{"device_memory"}, Key{"device"});
    }
    if (status != CL_SUCCESS) throw std::bad_alloc();
    return memory;
  }
  void release(Memory memory, std::size_t /*bytes*/) override { api().clReleaseMemObject(cl_mem(memory)); }

  const BuiltKernel& kernel_for(const KernelInfo& kernel) {
    if (const auto known = kernels_.find(&kernel); known != kernels_.end()) return known->second;
    if (!programs_.contains(kernel.file)) programs_.emplace(kernel.file, build(kernel.file));
    BuiltKernel built{
        create(kernel.name, api().clReleaseKernel, api().clCreateKernel, programs_.at(kernel.file).get(), kernel.name)};
    check(api().clGetKernelWorkGroupInfo(built.kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof built.max_items,
                                         &built.max_items, nullptr),
          kernel.name);
    return kernels_.emplace(&kernel, std::move(built)).first->second;
  }

  Owned<cl_program> build(const char* file) const {
    const std::string source = program_source(file);
    const char* text = source.c_str();
    auto program =
        create(file, api().clReleaseProgram, api().clCreateProgramWithSource, context_.get(), 1U, &text, nullptr);
    const bool nvidia = text_property(device_, CL_DEVICE_VENDOR).starts_with("NVIDIA");
    const std::string options =
        fmt::format("-cl-std=CL1.2 -w -DFW_SLOTS={}{}", info().is_gpu ? 1 : 32, nvidia ? " -DFW_NVIDIA" : "");
    if (api().clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr) == CL_SUCCESS)
      return program;
    std::size_t length = 0;
    api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &length);
    std::string log(length, ' ');
    api().clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, length, log.data(), nullptr);
    throw RunError("{} could not compile {}:\n{}", description(), file, log);
  }

  cl_device_id device_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  Owned<cl_command_queue> side_queue_{nullptr, api().clReleaseCommandQueue};
  Stagings stagings_;
  std::map<std::string, Owned<cl_program>> programs_;
  std::map<const KernelInfo*, BuiltKernel> kernels_;
};

}  // namespace

DeviceSurvey survey() {
  if (api().library == nullptr) return {{}, {"OpenCL: libOpenCL.so.1 is not installed"}};
  DeviceSurvey survey;
  for (cl_device_id device : all_devices()) survey.devices.push_back(describe(device, survey.devices.size()));
  if (survey.devices.empty()) survey.notes.emplace_back("OpenCL: no installed driver offers a device");
  return survey;
}

std::unique_ptr<Device> open(int ordinal) { return std::make_unique<OpenClDevice>(all_devices().at(ordinal), ordinal); }

}  // namespace fieldwalk::opencl
