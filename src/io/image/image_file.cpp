#include "io/image/image_file.h"

#include <itkMetaDataObject.h>
#include <itkMetaImageIO.h>
#include <itkNiftiImageIO.h>
#include <itkNrrdImageIO.h>

#include <iostream>

#include "base/text.h"
#include "io/image/completeness.h"
#include "io/image/deflate.h"
#include "io/output.h"

namespace fieldwalk::io {
namespace {

using Component = itk::IOComponentEnum;

constexpr std::array<std::pair<Component, Element>, 12> element_types{{{Component::UCHAR, Element::u8},
                                                                       {Component::CHAR, Element::i8},
                                                                       {Component::USHORT, Element::u16},
                                                                       {Component::SHORT, Element::i16},
                                                                       {Component::UINT, Element::u32},
                                                                       {Component::INT, Element::i32},
                                                                       {Component::ULONG, Element::u64},
                                                                       {Component::LONG, Element::i64},
                                                                       {Component::ULONGLONG, Element::u64},
                                                                       {Component::LONGLONG, Element::i64},
                                                                       {Component::FLOAT, Element::f32},
                                                                       {Component::DOUBLE, Element::f64}}};

bool is_nifti(const Path& path) { return has_suffix(path, ".nii") || has_suffix(path, ".nii.gz"); }
bool is_metaimage(const Path& path) { return has_suffix(path, ".mha") || has_suffix(path, ".mhd"); }

itk::ImageIOBase::Pointer format_of(const Path& path) {
  itk::Object::GlobalWarningDisplayOff();
  if (is_nifti(path)) return itk::NiftiImageIO::New();
  if (is_metaimage(path)) return itk::MetaImageIO::New();
  if (has_suffix(path, ".nrrd") || has_suffix(path, ".nhdr")) return itk::NrrdImageIO::New();
  throw InputError("an image's name must end in .nii, .nii.gz, .mha, .mhd, .nrrd or .nhdr");
}

/// MetaIO prints its complaints besides failing.
class MutedStreams {
 public:
  MutedStreams() = default;
  MutedStreams(const MutedStreams&) = delete;
  MutedStreams& operator=(const MutedStreams&) = delete;
  ~MutedStreams() {
    std::cout.rdbuf(out_);
    std::cerr.rdbuf(errors_);
  }

 private:
  std::streambuf* out_ = std::cout.rdbuf(nullptr);
  std::streambuf* errors_ = std::cerr.rdbuf(nullptr);
};

/// Runs `work` on a file whose header has been read. ITK's errors become errors that name the file.
template <class Work>
auto with_header(const Path& path, const Work& work) {
  require_readable(path);
  return blaming(path.string(), [&] {
    try {
      const MutedStreams muted;
      const itk::ImageIOBase::Pointer format = format_of(path);
      format->SetFileName(path.string());
      format->ReadImageInformation();
      return work(*format);
    } catch (const itk::ExceptionObject& error) {
      const std::string_view text = error.GetDescription();
      if (text.find("orthonormal") != std::string_view::npos)
        throw InputError("its sform is sheared and it has no qform; resample it to a square grid");
      const std::size_t start = text.find("): ");
      throw InputError("it is damaged, or not the format that its name says ({})",
                       split_words(text.substr(start == std::string_view::npos ? 0 : start + 3), "\n").at(0));
    }
  });
}

/// ITK 5.2 takes a NIfTI file of intent 1006 for a 5-D image, with each component's volume in turn.
bool has_planar_vectors(const itk::ImageIOBase& format) {
  return format.GetNumberOfDimensions() == 5 && format.GetDimensions(3) == 1 && format.GetDimensions(4) == 3;
}

Grid grid_of(const itk::ImageIOBase& format) {
  const unsigned rank = format.GetNumberOfDimensions();
  if (rank < 3) throw InputError("it has {} dimensions, but must have 3", rank);
  for (unsigned axis = 3; axis < rank && !has_planar_vectors(format); ++axis) {
    if (format.GetDimensions(axis) != 1)
      throw InputError("it is a series of {} volumes; save one of them alone", format.GetDimensions(axis));
  }
  Grid grid;
  Matrix3 axes{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t size = format.GetDimensions(axis);
    if (size < 1 || size > 32768) throw InputError("it has {} voxels along an axis, but 1 to 32768 fit", size);
    const std::vector<double> direction = format.GetDirection(axis);
    component(grid.size, axis) = static_cast<int>(size);
    component(axes, axis) = vec3d(direction[0], direction[1], direction[2]) * format.GetSpacing(axis);
    component(grid.to_world.offset, axis) = format.GetOrigin(axis);
  }
  grid.to_world.linear = transpose(axes);
  if (!is_finite(grid.to_index().offset)) throw InputError("its origin, spacing and directions do not describe a grid");
  return grid;
}

double nifti_field(const itk::ImageIOBase& format, const std::string& name) {
  std::string text;
  itk::ExposeMetaData(format.GetMetaDataDictionary(), name, text);
  return parse_number(text).value_or(0);
}

void require_whole(const Path& path, const itk::ImageIOBase& format, std::size_t values) {
  if (is_nifti(path)) {
    // A scaled image is stored in another type than the one it is read as.
    const auto stored_bytes = static_cast<std::size_t>(nifti_field(format, "bitpix")) / 8;
    require_whole_nifti(path, static_cast<std::size_t>(nifti_field(format, "vox_offset")), values * stored_bytes);
  } else if (is_metaimage(path)) {
    require_whole_metaimage(path, values * format.GetComponentSize());
  } else {
    require_whole_nrrd(path, values * format.GetComponentSize());
  }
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
  try {
    format->Write(image.bytes.data());
  } catch (const itk::ExceptionObject& error) {
    throw RunError("{}: cannot be written: {}", path.string(), error.GetDescription());
  }
  // ITK does not notice a full disk.
  if (!exists(path) || file_size(path) <= image.bytes.size())
    throw RunError("{}: was not written whole; is the disk full?", path.string());
}

}  // namespace

StoredImage read_image(const Path& path, int components) {
  return with_header(path, [&](itk::ImageIOBase& format) {
    const auto* const type =
        std::ranges::find(element_types, format.GetComponentType(), &std::pair<Component, Element>::first);
    if (type == element_types.end()) throw InputError("its voxels are of an unknown type");
    const unsigned found = has_planar_vectors(format) ? 3 : format.GetNumberOfComponents();
    if (std::cmp_not_equal(found, components)) {
      throw InputError("it has {} values a voxel, but {} has {}", found, components == 1 ? "an image" : "a field",
                       components);
    }
    StoredImage image{grid_of(format), type->second, components};
    const std::size_t values = image.grid.voxels() * components;
    require_whole(path, format, values);
    image.bytes.resize(values * element_bytes(image.element));
    select_all(format);
    format.Read(image.bytes.data());
    if (has_planar_vectors(format)) interleave_components(image);
    return image;
  });
}

Grid read_grid(const Path& path) { return with_header(path, grid_of); }

HostField read_field(const Path& path) {
  HostField field = to_field(read_image(path, 3));
  const auto bad = std::ranges::find_if_not(field.values, [](float value) { return isfinite(value); });
  if (bad != field.values.end()) {
    const Int3 voxel = field.grid.voxel((bad - field.values.begin()) % field.grid.voxels());
    throw InputError("{}: the displacement at voxel ({}, {}, {}) is not finite", path.string(), voxel.x, voxel.y,
                     voxel.z);
  }
  constexpr double ras_vectors = 1006;
  if (with_header(path, [](const itk::ImageIOBase& format) { return nifti_field(format, "intent_code"); }) ==
      ras_vectors) {
    for (float& value : std::span(field.values).first(2 * field.grid.voxels())) value = -value;
  }
  return field;
}

void check_image_name(const Path& path) {
  if (is_nifti(path) || has_suffix(path, ".mha") || has_suffix(path, ".nrrd")) return;
  throw InputError("{}: the name of an image to write must end in .nii.gz, .nii, .mha or .nrrd", path.string());
}

void write_image(const Path& path, const StoredImage& image) {
  check_image_name(path);
  if (!has_suffix(path, ".gz")) return write_through_itk(path, image);
  // ITK's own compression takes longer than a registration.
  const PartialFile plain(Path(path).replace_extension());
  write_through_itk(plain.path(), image);
  write_gzip(path, read_bytes(plain.path()));
}

}  // namespace fieldwalk::io
