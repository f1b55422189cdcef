#include "image/io/stored_image.h"

#include <cstring>
#include <limits>

#include "base/host_memory.h"
#include "base/statistics.h"
#include "io/packed_number.h"

namespace fieldwalk::io {
namespace {

template <class T>
T element_at(const StoredImage& image, Index index) {
  T value;
  std::memcpy(&value, &image.bytes[index * sizeof(T)], sizeof(T));
  return value;
}

/// Fewer values are not worth a team of threads.
constexpr Index min_values_for_threads = 1 << 16;

template <int Components>
StoredImage from_planes(const OnGrid<HostArray<float>, Components>& planes, Element element, int count) {
  const Index voxels = planes.grid.voxels();
  StoredImage image{planes.grid, element, count, HostArray<Byte>(count * voxels * element_bytes(element))};
  with_type(element, [&]<class T>(T) {
#pragma omp parallel for
    for (Index i = 0; i < voxels; ++i) {
      for (int c = 0; c < count; ++c) {
        const auto value = static_cast<T>(planes.values[c * voxels + i]);
        std::memcpy(&image.bytes[(i * count + c) * sizeof(T)], &value, sizeof(T));
      }
    }
  });
  return image;
}

}  // namespace

std::size_t element_bytes(Element element) {
  return with_type(element, [](auto value) { return sizeof value; });
}

void require_room_for(double values, Element element) {
  require_host_memory(values * static_cast<double>(std::max(element_bytes(element), sizeof(float))),
                      fmt::format("the {:.3g} values that its header promises", values));
}

std::vector<StoredImage> split_volumes(std::string_view data, const Grid& grid, const VoxelLayout& layout) {
  const Index count = layout.components.size;
  if (count > max_voxels_along_an_axis)
    throw InputError("it has {} values a voxel, but at most {} fit", count, max_voxels_along_an_axis);
  std::vector<StoredImage> volumes(
      layout.volumes.size, {grid, layout.element, static_cast<int>(count), {}, layout.dimensions, layout.time_step});
  for (Index volume = 0; volume < layout.volumes.size; ++volume) {
    HostArray<Byte>& bytes = volumes[volume].bytes;
    bytes.resize(grid.voxels() * count * element_bytes(layout.element));
    with_type(layout.element, [&]<class T>(T) {
#pragma omp parallel for if (grid.voxels() > min_values_for_threads)
      for (Index row = 0; row < Index{grid.size.y} * grid.size.z; ++row) {
        const Index first = volume * layout.volumes.stride + row % grid.size.y * layout.strides[1] +
                            row / grid.size.y * layout.strides[2];
        T* const to = reinterpret_cast<T*>(bytes.data()) + row * grid.size.x * count;
        for (Index c = 0; c < count; ++c) {
          for (Index x = 0; x < grid.size.x; ++x) {
            const Index from = first + x * layout.strides[0] + c * layout.components.stride;
            to[x * count + c] = number_at<T>(data, from * sizeof(T), layout.order);
          }
        }
      }
    });
  }
  return volumes;
}

StoredImage rescaled(const StoredImage& image, Element element, double slope, double intercept) {
  const Index row_values = Index{image.grid.size.x} * image.components;
  const Index rows = Index{image.grid.size.y} * image.grid.size.z;
  StoredImage result{image.grid,       element,
                     image.components, HostArray<Byte>(rows * row_values * element_bytes(element)),
                     image.dimensions, image.time_step};
  std::vector<double> values(row_values);
  for (Index first = 0; first < rows * row_values; first += row_values) {
    with_type(image.element, [&]<class T>(T) {
      for (Index i = 0; i < row_values; ++i)
        values[i] = static_cast<double>(element_at<T>(image, first + i)) * slope + intercept;
    });
    with_type(element, [&]<class T>(T) {
      std::ranges::transform(values, reinterpret_cast<T*>(result.bytes.data()) + first,
                             [](double value) { return static_cast<T>(value); });
    });
  }
  return result;
}

void map_vectors(StoredImage& image, const Matrix3& map) {
  if (map.x == identity.x && map.y == identity.y && map.z == identity.z) return;
  if (image.element != Element::float32) image = rescaled(image, Element::float32);
  auto* const values = reinterpret_cast<float*>(image.bytes.data());
  const int count = image.components;
  for (Index i = 0; i < count * image.grid.voxels(); i += count) {
    const Vec3 mapped = to_vec3(multiply(map, vec3d(values[i], values[i + 1], count == 3 ? values[i + 2] : 0)));
    std::copy_n(std::array{mapped.x, mapped.y, mapped.z}.begin(), count, values + i);
  }
}

std::vector<Byte> encode(Element element, double value) {
  return with_type(element, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    if (Limits::is_integer && !(value == floor(value) && value >= static_cast<double>(Limits::lowest()) &&
                                value < std::ldexp(1.0, Limits::digits))) {
      throw InputError("{} does not fit the image's type, which holds whole numbers from {} to {}", value,
                       +Limits::lowest(), +Limits::max());
    }
    const auto typed = static_cast<T>(value);
    std::vector<Byte> bytes(sizeof typed);
    std::memcpy(bytes.data(), &typed, sizeof typed);
    return bytes;
  });
}

double min_value(const StoredImage& image) {
  return with_type(image.element, [&]<class T>(T) {
    return static_cast<double>(
        nan_min<T>({reinterpret_cast<const T*>(image.bytes.data()), image.bytes.size() / sizeof(T)}));
  });
}

HostArray<float> float_planes(const StoredImage& image) {
  const Index voxels = image.grid.voxels();
  const int count = image.components;
  HostArray<float> values(count * voxels);
  with_type(image.element, [&]<class T>(T) {
    for (int c = 0; c < count; ++c) {
#pragma omp parallel for if (voxels > min_values_for_threads)
      for (Index i = 0; i < voxels; ++i)
        values[c * voxels + i] = static_cast<float>(element_at<T>(image, i * count + c));
    }
  });
  return values;
}

HostVolume to_volume(const StoredImage& image) { return {image.grid, float_planes(image)}; }

HostField to_field(const StoredImage& image) {
  HostField field{image.grid, float_planes(image)};
  field.values.resize(3 * image.grid.voxels(), 0);
  return field;
}

StoredImage stored(const HostVolume& volume, Element element) { return from_planes(volume, element, 1); }

StoredImage stored(const HostField& field, int dimensions) {
  return with_dimensions(from_planes(field, Element::float32, dimensions), dimensions);
}

HostField finite_field(const StoredImage& image) {
  HostField field = to_field(image);
  const auto bad = std::ranges::find_if_not(field.values, [](float value) { return isfinite(value); });
  if (bad != field.values.end()) {
    const Int3 voxel = field.grid.voxel((bad - field.values.begin()) % field.grid.voxels());
    throw InputError("the displacement at voxel ({}, {}, {}) is not finite", voxel.x, voxel.y, voxel.z);
  }
  return field;
}

}  // namespace fieldwalk::io
