#include "image/io/itk_format.h"

#include <itkMetaImageIO.h>
#include <itkNrrdImageIO.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"
#include "image/io/metaimage.h"
#include "image/io/muted_streams.h"
#include "image/io/nrrd.h"
#include "io/output.h"

namespace fieldwalk::io {
namespace {

using Component = itk::IOComponentEnum;

constexpr std::array<std::pair<Component, Element>, 12> element_types{{{Component::UCHAR, Element::uint8},
                                                                       {Component::CHAR, Element::int8},
                                                                       {Component::USHORT, Element::uint16},
                                                                       {Component::SHORT, Element::int16},
                                                                       {Component::UINT, Element::uint32},
                                                                       {Component::INT, Element::int32},
                                                                       {Component::ULONG, Element::uint64},
                                                                       {Component::LONG, Element::int64},
                                                                       {Component::ULONGLONG, Element::uint64},
                                                                       {Component::LONGLONG, Element::int64},
                                                                       {Component::FLOAT, Element::float32},
                                                                       {Component::DOUBLE, Element::float64}}};

itk::IOComponentEnum component_type_of(Element element) {
  return std::ranges::find(element_types, element, &std::pair<Component, Element>::second)->first;
}

/// Makes the next read or write take the whole image.
void select_all(itk::ImageIOBase& format) {
  itk::ImageIORegion region(format.GetNumberOfDimensions());
  for (unsigned axis = 0; axis < format.GetNumberOfDimensions(); ++axis)
    region.SetSize(axis, format.GetDimensions(axis));
  format.SetIORegion(region);
}

}  // namespace

void within_itk(const std::function<void()>& work) {
  try {
    const MutedStreams muted;
    itk::Object::GlobalWarningDisplayOff();
    work();
  } catch (const itk::ExceptionObject& error) {
    std::string_view text = error.GetDescription();
    if (const std::size_t start = text.find("): "); start != std::string_view::npos) text.remove_prefix(start + 3);
    throw InputError("it is damaged, or not the format that its name says ({})", take_line(text));
  }
}

std::size_t count_values(const itk::ImageIOBase& format) {
  // ITK's own product can overflow.
  double values = format.GetNumberOfComponents();
  for (unsigned axis = 0; axis < format.GetNumberOfDimensions(); ++axis)
    values *= static_cast<double>(format.GetDimensions(axis));
  require_room_for(values, element_of(format));
  if (values == 0) throw InputError("it has no voxels");
  return static_cast<std::size_t>(values);
}

Element element_of(const itk::ImageIOBase& format) {
  const auto* const type =
      std::ranges::find(element_types, format.GetComponentType(), &std::pair<Component, Element>::first);
  if (type == element_types.end()) throw InputError("its voxels are of an unknown type");
  return type->second;
}

HostArray<Byte> read_values(itk::ImageIOBase& format) {
  HostArray<Byte> bytes(count_values(format) * element_bytes(element_of(format)));
  select_all(format);
  format.Read(bytes.data());
  return bytes;
}

void write_through_itk(itk::ImageIOBase& format, const Path& path, const StoredImage& image, int volumes) {
  const Matrix3 axes = transpose(image.grid.to_world.linear);
  format.SetNumberOfDimensions(volumes > 1 ? 4 : image.dimensions);
  if (volumes > 1) {
    format.SetDimensions(3, volumes);
    format.SetSpacing(3, image.time_step);
  }
  for (int axis = 0; axis < image.dimensions; ++axis) {
    const Vec3d step = component(axes, axis);
    format.SetDimensions(axis, component(image.grid.size, axis));
    format.SetOrigin(axis, component(image.grid.to_world.offset, axis));
    format.SetSpacing(axis, length(step));
    std::vector direction{step.x / length(step), step.y / length(step), step.z / length(step)};
    direction.resize(format.GetNumberOfDimensions());
    format.SetDirection(axis, direction);
  }
  format.SetComponentType(component_type_of(image.element));
  format.SetPixelType(image.components == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::VECTOR);
  format.SetNumberOfComponents(image.components);
  format.SetFileName(path.string());
  select_all(format);
  errno = 0;
  try {
    const MutedStreams muted;
    format.Write(image.bytes.data());
  } catch (const itk::ExceptionObject& error) {
    if (is_lack_of_room(errno)) fail_to_write(path);
    throw RunError("{}: cannot be written: {}", final_name(path).string(), error.GetDescription());
  }
  // ITK does not notice a full disk.
  try {
    if (!exists(path) || file_size(path) <= image.bytes.size()) fail_to_write(path, 0);
    if (is_metaimage(path)) require_whole_metaimage(path, image.bytes.size(), 1);
    if (is_nrrd(path)) require_whole_nrrd(path);
  } catch (const InputError&) {
    fail_to_write(path, 0);
  }
}

void write_through_itk(const Path& path, const StoredImage& image, int volumes) {
  if (is_nrrd(path)) return write_through_itk(*itk::NrrdImageIO::New(), path, image, volumes);
  if (path.extension() == ".mha") return write_through_itk(*itk::MetaImageIO::New(), path, image, volumes);
  // MetaIO puts a suffix of its own in place of one in capitals.
  const PartialFile lower(Path(path) += ".mha");
  write_through_itk(*itk::MetaImageIO::New(), lower.path(), image, volumes);
  std::error_code error;
  rename(lower.path(), path, error);
  if (error) fail_to_write(path, error.value());
}

}  // namespace fieldwalk::io
