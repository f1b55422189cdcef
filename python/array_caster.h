// Lets a fieldwalk::Array pass to and from Python by DLPack, without a copy.
#pragma once

#include <fieldwalk/fieldwalk.h>
#include <nanobind/ndarray.h>

#include <algorithm>

template <>
struct nanobind::detail::type_caster<fieldwalk::Array> {
  NB_TYPE_CASTER(fieldwalk::Array, const_name("Array"))

  /// In the order of fieldwalk::Type.
  static constexpr std::array types{dtype<uint8_t>(),  dtype<int8_t>(),  dtype<uint16_t>(), dtype<int16_t>(),
                                    dtype<uint32_t>(), dtype<int32_t>(), dtype<uint64_t>(), dtype<int64_t>(),
                                    dtype<float>(),    dtype<double>()};

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    ndarray<ro> given;
    if (!try_cast(source, given, false)) return false;
    const auto* type = std::ranges::find(types, given.dtype());
    const int place = given.device_type();
    const bool is_cuda = place == device::cuda::value || place == device::cuda_managed::value;
    if (type == types.end() || !(is_cuda || place == device::cpu::value || place == device::cuda_host::value))
      return false;
    value.data = given.data();
    value.type = static_cast<fieldwalk::Type>(type - types.begin());
    value.shape.assign(given.shape_ptr(), given.shape_ptr() + given.ndim());
    value.strides.assign(given.stride_ptr(), given.stride_ptr() + given.ndim());
    value.cuda_device = is_cuda ? given.device_id() : -1;
    value.owner = std::make_shared<ndarray<ro>>(std::move(given));
    return true;
  }

  static handle from_cpp(const fieldwalk::Array& array, rv_policy /*policy*/, cleanup_list* cleanup) noexcept try {
    if (array.shape.empty()) return none().release();
    const std::vector<size_t> shape(array.shape.begin(), array.shape.end());
    const capsule owner(new fieldwalk::Array(array),
                        [](void* kept) noexcept { delete static_cast<fieldwalk::Array*>(kept); });
    const auto exported = [&]<class Framework>(Framework, int place) {
      using Exported = ndarray<Framework>;
      return make_caster<Exported>::from_cpp(
          Exported(const_cast<void*>(array.data), shape.size(), shape.data(), owner,
                   array.strides.empty() ? nullptr : array.strides.data(), types[static_cast<int>(array.type)], place,
                   std::max(array.cuda_device, 0)),
          rv_policy::reference, cleanup);
    };
    return array.cuda_device < 0 ? exported(numpy{}, device::cpu::value) : exported(array_api{}, device::cuda::value);
  } catch (...) {
    return PyErr_NoMemory();
  }
};
