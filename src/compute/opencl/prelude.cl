// The dialect in OpenCL C 1.2. On a GPU each work-item is one lane of a group. On a CPU one work-item runs all the
// lanes as a loop, which vectorises where work-items separated by barriers do not. FW_SLOTS says which.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef long Index;
typedef uint Uint32;
typedef ulong Uint64;
typedef uchar Byte;
typedef float3 Vec3;
typedef double3 Vec3d;
typedef int3 Int3;
typedef float4 Vec4;

#define FW_FN static inline __attribute__((always_inline))
#define FW_IN(type) __global const type* restrict
#define FW_OUT(type) __global type* restrict
#define FW_GLOBAL __global
#define FW_NULL 0
#define FW_CONSTANT __constant
#define FW_LANES 32
#define FW_UNROLL _Pragma("unroll")
#define FW_INDEPENDENT

#define to_vec3 convert_float3
#define to_vec3d convert_double3
#define fast_sqrt native_sqrt
#define fast_rsqrt native_rsqrt
#define fast_divide native_divide
#define high_product mul_hi
#define compare_and_swap atomic_cmpxchg
#define bits_of_float as_int
#define float_of_bits as_float

FW_FN Vec3 vec3(float x, float y, float z) { return (Vec3)(x, y, z); }
FW_FN Vec3d vec3d(double x, double y, double z) { return (Vec3d)(x, y, z); }
FW_FN Int3 ints3(int x, int y, int z) { return (Int3)(x, y, z); }
FW_FN Vec4 vec4(Vec3 v, float w) { return (Vec4)(v, w); }
FW_FN Vec3 xyz(Vec4 v) { return v.xyz; }
FW_FN float largest_component(Vec3 v) { return max(v.x, max(v.y, v.z)); }
FW_FN double smallest_component(Vec3d v) { return min(v.x, min(v.y, v.z)); }
FW_FN int lowest_bit(Uint32 mask) { return 31 - (int)clz(mask & -mask); }
FW_FN int count_bits(Uint32 mask) { return (int)popcount(mask); }
FW_FN int leading_zeros(Uint64 bits) { return (int)clz(bits); }
FW_FN float cos_turns(Uint32 angle) { return native_cos((float)(int)angle * 1.46291807927e-9f); }
FW_FN double exp_negative(double x) { return exp(-x); }

/// Atomics of 64 bits are optional, so the halves are added apart, and whoever wraps the lower one carries.
FW_FN void add_atomically(__global Uint64* sum, Uint64 value) {
  __global Uint32* halves = (__global Uint32*)sum;
  const Uint32 low = (Uint32)value;
  const Uint32 carry = atomic_add(halves, low) + low < low ? 1 : 0;
  atomic_add(halves + 1, (Uint32)(value >> 32) + carry);
}

typedef struct {
  uchar flags[FW_LANES];
} Votes;

#if FW_SLOTS == 1

#define FW_UNROLL_ON_GPU FW_UNROLL
#define FW_SHARED __local
#define FW_LOCAL __local
#define FW_EACH_LANE for (int slot = 0, lane = (int)get_local_id(0); slot < 1; ++slot)

FW_FN void sync_lanes() { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

FW_FN Uint32 ballot(__local Votes* votes, const int* flags) {
  Uint32 mask = 0;
#ifdef FW_NVIDIA
  // NVIDIA offers no subgroup extension, but takes its own assembly.
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(mask) : "r"(flags[0]));
#else
  votes->flags[get_local_id(0)] = flags[0] != 0;
  sync_lanes();
  for (int lane = 0; lane < FW_LANES; ++lane) mask |= (Uint32)votes->flags[lane] << lane;
  sync_lanes();
#endif
  return mask;
}

#else

#define FW_UNROLL_ON_GPU
#define FW_SHARED
#define FW_LOCAL
#define FW_EACH_LANE for (int slot = 0, lane = 0; slot < FW_LANES; ++slot, ++lane)

FW_FN void sync_lanes() {}

FW_FN Uint32 ballot(Votes* votes, const int* flags) {
  Uint32 mask = 0;
  for (int lane = 0; lane < FW_LANES; ++lane) mask |= (Uint32)(flags[lane] != 0) << lane;
  return mask;
}

#endif
