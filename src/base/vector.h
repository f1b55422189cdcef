// Small vectors with the layout and operators of OpenCL C's float3, double3, int3 and float4, so that kernels and
// host code share them. As there, three components take the space of four.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define FW_FN static __device__ __forceinline__
#else
#define FW_FN [[gnu::always_inline]] inline
#endif

namespace fieldwalk {

using Index = std::int64_t;
using Uint32 = std::uint32_t;
using Uint64 = std::uint64_t;
using Byte = std::uint8_t;

template <class T>
struct alignas(4 * sizeof(T)) Vector3 {
  T x, y, z;
  bool operator==(const Vector3&) const = default;
};
using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;
using Int3 = Vector3<int>;

struct alignas(16) Vec4 {
  float x, y, z, w;
};

FW_FN Vec3 vec3(float x, float y, float z) { return {x, y, z}; }
FW_FN Vec3d vec3d(double x, double y, double z) { return {x, y, z}; }
FW_FN Int3 ints3(int x, int y, int z) { return {x, y, z}; }
FW_FN Vec4 vec4(Vec3 v, float w) { return {v.x, v.y, v.z, w}; }
FW_FN Vec3 xyz(Vec4 v) { return {v.x, v.y, v.z}; }

template <class T>
FW_FN Vec3 to_vec3(Vector3<T> v) {
  return {(float)v.x, (float)v.y, (float)v.z};
}
template <class T>
FW_FN Vec3d to_vec3d(Vector3<T> v) {
  return {(double)v.x, (double)v.y, (double)v.z};
}

#define FW_VECTOR_OPERATOR(op)                               \
  template <class T>                                         \
  FW_FN Vector3<T> operator op(Vector3<T> a, Vector3<T> b) { \
    return {a.x op b.x, a.y op b.y, a.z op b.z};             \
  }                                                          \
  template <class T>                                         \
  FW_FN Vector3<T> operator op(Vector3<T> a, T b) {          \
    return {a.x op b, a.y op b, a.z op b};                   \
  }                                                          \
  template <class T>                                         \
  FW_FN Vector3<T> operator op(T a, Vector3<T> b) {          \
    return {a op b.x, a op b.y, a op b.z};                   \
  }                                                          \
  template <class T, class U>                                \
  FW_FN void operator op## = (Vector3<T> & a, U b) {         \
    a = a op b;                                              \
  }
FW_VECTOR_OPERATOR(+)
FW_VECTOR_OPERATOR(-)
FW_VECTOR_OPERATOR(*)
FW_VECTOR_OPERATOR(/)
#undef FW_VECTOR_OPERATOR

using std::atan2;
using std::cbrt;
using std::exp;
using std::fabs;
using std::floor;
using std::isfinite;
using std::log;
using std::pow;
using std::sin;
using std::sqrt;
using std::tgamma;

#ifdef __CUDACC__
using ::max;
using ::min;
#else
// By value, unlike std::min and std::max, whose references keep loops from being vectorised.
template <class T>
  requires std::is_arithmetic_v<T>
FW_FN T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
  requires std::is_arithmetic_v<T>
FW_FN T max(T a, T b) {
  return a < b ? b : a;
}
#endif

template <class T>
FW_FN Vector3<T> operator-(Vector3<T> a) {
  return {-a.x, -a.y, -a.z};
}
template <class T>
FW_FN Vector3<T> min(Vector3<T> a, Vector3<T> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T>
FW_FN Vector3<T> max(Vector3<T> a, Vector3<T> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class T>
FW_FN T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}
template <class T>
FW_FN Vector3<T> fabs(Vector3<T> a) {
  return {fabs(a.x), fabs(a.y), fabs(a.z)};
}
template <class T>
FW_FN T dot(Vector3<T> a, Vector3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
FW_FN Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
FW_FN T length(Vector3<T> a) {
  return sqrt(dot(a, a));
}
template <class T>
FW_FN T largest_component(Vector3<T> a) {
  return max(a.x, max(a.y, a.z));
}
template <class T>
FW_FN T smallest_component(Vector3<T> a) {
  return min(a.x, min(a.y, a.z));
}

/// Component 0, 1 or 2, for host code that loops over the axes.
template <class V>
auto& component(V& vector, int axis) {
  if (axis == 0) return vector.x;
  return axis == 1 ? vector.y : vector.z;
}

template <class T>
bool is_finite(Vector3<T> v) {
  return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

}  // namespace fieldwalk
