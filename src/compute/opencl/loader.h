// The OpenCL loader is opened at run time, so that the program starts on machines without it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

namespace fieldwalk::opencl {

struct Loader {
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);

#define FW_ENTRY(name) \
  decltype(&::name) name = library ? reinterpret_cast<decltype(&::name)>(dlsym(library, #name)) : nullptr
  FW_ENTRY(clGetPlatformIDs);
  FW_ENTRY(clGetDeviceIDs);
  FW_ENTRY(clGetDeviceInfo);
  FW_ENTRY(clCreateContext);
  FW_ENTRY(clReleaseContext);
  FW_ENTRY(clCreateCommandQueue);
  FW_ENTRY(clReleaseCommandQueue);
  FW_ENTRY(clCreateBuffer);
  FW_ENTRY(clReleaseMemObject);
  FW_ENTRY(clCreateProgramWithSource);
  FW_ENTRY(clBuildProgram);
  FW_ENTRY(clGetProgramBuildInfo);
  FW_ENTRY(clReleaseProgram);
  FW_ENTRY(clCreateKernel);
  FW_ENTRY(clReleaseKernel);
  FW_ENTRY(clGetKernelWorkGroupInfo);
  FW_ENTRY(clSetKernelArg);
  FW_ENTRY(clEnqueueMapBuffer);
  FW_ENTRY(clEnqueueUnmapMemObject);
  FW_ENTRY(clWaitForEvents);
  FW_ENTRY(clReleaseEvent);
  FW_ENTRY(clFlush);
  FW_ENTRY(clEnqueueNDRangeKernel);
  FW_ENTRY(clEnqueueReadBuffer);
  FW_ENTRY(clEnqueueWriteBuffer);
  FW_ENTRY(clEnqueueCopyBuffer);
  FW_ENTRY(clEnqueueFillBuffer);
  FW_ENTRY(clFinish);
#undef FW_ENTRY
};

inline const Loader& api() {
  static const Loader loader;
  return loader;
}

}  // namespace fieldwalk::opencl
