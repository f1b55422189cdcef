// An image in its file's own voxel type, and its conversion to and from the engine's floats.
#pragma once

#include <bit>

#include "base/element.h"
#include "grid/volume.h"
#include "image/io/geometry.h"

namespace fieldwalk::io {

using fieldwalk::Element;

/// An image with the type that it has in its file. A voxel's components lie together.
struct StoredImage {
  Grid grid;
  Element element = Element::float32;
  int components = 1;
  HostArray<Byte> bytes;
  int dimensions = 3;    ///< A 2-D image is one slice in the plane z = 0, and a 2-D field has two components.
  double time_step = 1;  ///< To the next volume of a 4-D image, in seconds if the file has a unit.
};

std::size_t element_bytes(Element element);
inline bool is_floating(Element element) { return element == Element::float32 || element == Element::float64; }

/// Refuses a header that promises more values than memory holds, in their own type or as floats.
void require_room_for(double values, Element element);

/// Where the values of a file lie. Strides count values.
struct VoxelLayout {
  struct Axis {
    Index size = 1, stride = 0;
  };

  Element element = Element::float32;
  std::endian order = std::endian::native;
  std::array<Index, 3> strides{};
  Axis components, volumes;
  int dimensions = 3;
  double time_step = 1;
};

std::vector<StoredImage> split_volumes(std::string_view data, const Grid& grid, const VoxelLayout& layout);

/// Each value times `slope` plus `intercept`, in a type that must hold the results.
StoredImage rescaled(const StoredImage& image, Element element, double slope = 1, double intercept = 0);

/// Brings each voxel's vector into another frame or unit. Unless that is no change, they become float32.
void map_vectors(StoredImage& image, const Matrix3& map);

/// One element with this value. Refuses a value that the type cannot hold.
std::vector<Byte> encode(Element element, double value);

/// The minimum value that is not NaN.
double min_value(const StoredImage& image);

/// Each component's volume in turn.
HostArray<float> float_planes(const StoredImage& image);

HostVolume to_volume(const StoredImage& image);
HostField to_field(const StoredImage& image);

/// The same, but refuses a displacement that is not finite.
HostField finite_field(const StoredImage& image);
/// The type must hold the values.
StoredImage stored(const HostVolume& volume, Element element = Element::float32);
StoredImage stored(const HostField& field, int dimensions = 3);

inline StoredImage with_dimensions(StoredImage image, int dimensions) {
  image.dimensions = dimensions;
  return image;
}

}  // namespace fieldwalk::io
