// The kernel dialect as C++ and CUDA see it. compute/opencl/prelude.cl defines the same names for OpenCL C, and
// docs/architecture.md explains them.
#pragma once

#include "base/maths.shared.h"

#define FW_IN(type) const type* __restrict__
#define FW_OUT(type) type* __restrict__
#define FW_GLOBAL
#define FW_NULL nullptr
#define FW_LOCAL
#define FW_CONSTANT constexpr

/// The lanes of a group.
#define FW_LANES 32

#ifdef __CUDACC__
#include "compute/cuda/prelude.cuh"
#else
#include "compute/cpu/prelude.h"
#endif

/// Declares a kernel. Its first parameter is the index of an item, a voxel or a group; a launch supplies the others.
#define FW_KERNEL(name, ...) FW_DECLARE_KERNEL(item, name, __VA_ARGS__)
#define FW_VOXEL_KERNEL(name, ...) FW_DECLARE_KERNEL(voxel, name, __VA_ARGS__)
#define FW_GROUP_KERNEL(name, ...) FW_DECLARE_KERNEL(group, name, __VA_ARGS__)
