#include "io/image/image_file.h"

#include "base/host_memory.h"
#include "base/text.h"
#include "io/image/completeness.h"
#include "io/image/deflate.h"
#include "io/image/dicom.h"
#include "io/image/itk_format.h"
#include "io/image/nifti_bytes.h"
#include "io/output.h"

namespace fieldwalk::io {
namespace {

/// The NIfTI intent whose vectors are RAS.
constexpr double ras_vectors = 1006;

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

/// ITK 5.2 takes a NIfTI file of intent 1006 for a 5-D image, with each component's volume in turn.
bool has_planar_vectors(const itk::ImageIOBase& format) {
  return format.GetNumberOfDimensions() == 5 && format.GetDimensions(3) == 1 && format.GetDimensions(4) == 3;
}

double nifti_field(const itk::ImageIOBase& format, const std::string& name) {
  return parse_number(header_text(format, name)).value_or(0);
}

/// Returns the values that ITK will read wrongly.
std::vector<NonFinite> require_whole(const Path& path, const itk::ImageIOBase& format) {
  // ITK's own product can overflow.
  double claimed = format.GetNumberOfComponents();
  for (unsigned axis = 0; axis < format.GetNumberOfDimensions(); ++axis)
    claimed *= static_cast<double>(format.GetDimensions(axis));
  if (claimed == 0) throw InputError("it has no voxels");
  require_host_memory(claimed * std::max<double>(format.GetComponentSize(), sizeof(float)),
                      fmt::format("the {:.3g} values that its header promises", claimed));
  const auto values = static_cast<std::size_t>(claimed);

  if (is_nifti(path)) {
    // A scaled image is stored in another type than the one it is read as.
    const auto stored_bytes = static_cast<std::size_t>(nifti_field(format, "bitpix")) / 8;
    constexpr double float32 = 16, float64 = 64;
    const double type = nifti_field(format, "datatype");
    return scan_nifti(path, static_cast<std::size_t>(nifti_field(format, "vox_offset")), values, stored_bytes,
                      type == float32 || type == float64);
  }
  if (is_metaimage(path)) {
    require_whole_metaimage(path, values, format.GetComponentSize());
  } else if (is_nrrd(path)) {
    require_whole_nrrd(path, values * format.GetComponentSize());
  } else {
    require_whole_dicom(path);
  }
  return {};
}

void select_all(itk::ImageIOBase& format) {
  itk::ImageIORegion region(format.GetNumberOfDimensions());
  for (unsigned axis = 0; axis < format.GetNumberOfDimensions(); ++axis)
    region.SetSize(axis, format.GetDimensions(axis));
  format.SetIORegion(region);
}

void write_through_itk(const Path& path, const StoredImage& image) {
  const itk::ImageIOBase::Pointer format = format_of(path);
  const Matrix3 axes = transpose(image.grid.to_world.linear);
  format->SetNumberOfDimensions(3);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d step = component(axes, axis);
    format->SetDimensions(axis, component(image.grid.size, axis));
    format->SetOrigin(axis, component(image.grid.to_world.offset, axis));
    format->SetSpacing(axis, length(step));
    format->SetDirection(axis, std::vector{step.x / length(step), step.y / length(step), step.z / length(step)});
  }
  format->SetComponentType(
      std::ranges::find(element_types, image.element, &std::pair<Component, Element>::second)->first);
  format->SetPixelType(image.components == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::VECTOR);
  format->SetNumberOfComponents(image.components);
  format->SetFileName(path.string());
  select_all(*format);
  errno = 0;
  try {
    const MutedStreams muted;
    format->Write(image.bytes.data());
  } catch (const itk::ExceptionObject& error) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail_to_write(path);
    throw RunError("{}: cannot be written: {}", final_name(path).string(), error.GetDescription());
  }
  // ITK does not notice a full disk.
  try {
    constexpr std::size_t nifti_header_bytes = 352;
    if (!exists(path) || file_size(path) < image.bytes.size() + (is_nifti(path) ? nifti_header_bytes : 1))
      fail_to_write(path, 0);
    if (is_metaimage(path)) require_whole_metaimage(path, image.bytes.size(), 1);
    if (is_nrrd(path)) require_whole_nrrd(path, image.bytes.size());
  } catch (const InputError&) {
    fail_to_write(path, 0);
  }
}

/// ITK makes the header, for one voxel, and the planes follow as they are. Its own reordering and compression would
/// take longer than a registration.
void write_nifti(const Path& path, const StoredImage& kind, std::string_view planes) {
  constexpr std::size_t size_offset = 42;
  const StoredImage voxel{kind.grid.window({}, {1, 1, 1}), kind.element, kind.components,
                          HostArray<Byte>(element_bytes(kind.element) * kind.components, 0)};
  const PartialFile sample(path.parent_path() / "header.nii");
  write_through_itk(sample.path(), voxel);
  std::string header = read_bytes(sample.path(), file_size(sample.path()) - voxel.bytes.size());
  const auto narrow = [](int count) { return static_cast<std::int16_t>(count); };
  const std::array size{narrow(kind.grid.size.x), narrow(kind.grid.size.y), narrow(kind.grid.size.z)};
  std::ranges::copy(bytes_of(size.data(), size.size()), header.begin() + size_offset);
  header[size_offset - 2] = kind.components == 1 ? 3 : 5;

  OutputStream stream(path);
  for (const std::string_view part : {std::string_view(header), planes}) {
    if (has_suffix(path, ".gz")) {
      write_gzip(stream, part);
    } else {
      stream.write(part);
    }
  }
  stream.close();
}

/// Each volume of the file, with however many components it has.
std::vector<StoredImage> read_volumes(const Path& path, itk::ImageIOBase& format) {
  const auto* const type =
      std::ranges::find(element_types, format.GetComponentType(), &std::pair<Component, Element>::first);
  if (type == element_types.end()) throw InputError("its voxels are of an unknown type");
  const bool is_planar = has_planar_vectors(format);
  const StoredImage blank{grid_of(format), type->second,
                          is_planar ? 3 : static_cast<int>(format.GetNumberOfComponents())};
  const std::size_t values = format.GetImageSizeInComponents();
  const std::vector<NonFinite> lost = require_whole(path, format);
  HostArray<Byte> bytes(values * element_bytes(blank.element));
  select_all(format);
  format.Read(bytes.data());
  for (const auto& [place, value] : lost) {
    // The file has each component's volume in turn.
    const std::size_t each = values / format.GetNumberOfComponents();
    std::ranges::copy(
        encode(blank.element, value),
        &bytes[(place % each * format.GetNumberOfComponents() + place / each) * element_bytes(blank.element)]);
  }

  std::vector<StoredImage> volumes(values / (blank.grid.voxels() * blank.components), blank);
  if (volumes.size() == 1) {
    volumes[0].bytes = std::move(bytes);
    if (is_planar) interleave_components(volumes[0]);
    if (nifti_field(format, "intent_code") == ras_vectors && blank.components == 3) {
      HostField field = to_field(volumes[0]);
      for (float& value : std::span(field.values).first(2 * field.grid.voxels())) value = -value;
      volumes[0] = stored(field);
    }
    return volumes;
  }
  const std::size_t each = bytes.size() / volumes.size();
  for (std::size_t i = 0; i < volumes.size(); ++i)
    volumes[i].bytes.assign(bytes.data() + i * each, bytes.data() + (i + 1) * each);
  return volumes;
}

}  // namespace

std::vector<StoredImage> read_images(const ImageSource& source, std::optional<int> components) {
  std::vector<StoredImage> images;
  if (is_directory(source.path)) {
    images.push_back(read_dicom_series(source.path, source.series));
  } else {
    with_header(source.path, [&](itk::ImageIOBase& format) { images = read_volumes(source.path, format); });
  }
  const int found = images.at(0).components;
  if (components && found != *components) {
    throw InputError("{}: it has {} values a voxel, but {} has {}", source.path.string(), found,
                     components == 1 ? "an image" : "a field", *components);
  }
  return images;
}

StoredImage read_image(const ImageSource& source, std::optional<int> components) {
  std::vector<StoredImage> images = read_images(source, components);
  if (images.size() > 1)
    throw InputError("{}: it is a series of {} volumes; save one of them alone", source.path.string(), images.size());
  return std::move(images.front());
}

Grid read_grid(const ImageSource& source) {
  if (is_directory(source.path)) return read_image(source).grid;
  Grid grid;
  with_header(source.path, [&](const itk::ImageIOBase& format) {
    grid = grid_of(format);
    require_whole(source.path, format);
  });
  return grid;
}

HostField read_field(const Path& path) {
  const StoredImage image = read_image(path, 3);
  return blaming(path.string(), [&] { return finite_field(image); });
}

void check_image_name(const Path& path) {
  if (is_nifti(path) || has_suffix(path, ".mha") || has_suffix(path, ".nrrd")) return;
  throw InputError("{}: the name of an image to write must end in .nii.gz, .nii, .mha or .nrrd", path.string());
}

void write_image(const Path& path, const StoredImage& image) {
  check_image_name(path);
  if (!is_nifti(path)) return write_through_itk(path, image);
  if (image.components == 3) return write_image(path, to_field(image));
  if (image.components != 1)
    throw InputError("NIfTI is written with 1 or 3 values a voxel, not {}; use .mha or .nrrd", image.components);
  write_nifti(path, image, bytes_of(image.bytes.data(), image.bytes.size()));
}

template <int Components>
void write_image(const Path& path, const OnGrid<HostArray<float>, Components>& planes) {
  if (!is_nifti(path)) return write_image(path, stored(planes));
  write_nifti(path, {planes.grid, Element::float32, Components}, bytes_of(planes.values.data(), planes.values.size()));
}

template void write_image(const Path&, const HostVolume&);
template void write_image(const Path&, const HostField&);

}  // namespace fieldwalk::io
