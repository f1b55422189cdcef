#include "image/io/metaimage.h"

#include <fmt/printf.h>
#include <itkMetaImageIO.h>

#include <map>
#include <regex>

#include "base/error.h"
#include "base/text.h"
#include "image/io/deflate.h"
#include "image/io/itk_format.h"
#include "io/mapped_file.h"

namespace fieldwalk::io {
namespace {

void require_data(const Path& file, std::size_t offset, bool is_compressed, std::size_t bytes) {
  require_readable(file);
  const bool is_whole = file_size(file) >= offset &&
                        (is_compressed ? decompress(MappedFile(file).bytes().substr(offset), bytes).has_value()
                                       : file_size(file) - offset >= bytes);
  if (!is_whole) throw InputError("it is cut short or damaged: its header promises {} bytes of data", bytes);
}

struct TextHeader {
  std::map<std::string, std::string> fields;  ///< By their names in lower case.
  std::size_t bytes = 0;
};

/// Reads "name = value" lines, up to the field `last`.
TextHeader text_header(const Path& path, std::string_view last) {
  TextHeader header;
  std::ifstream stream(path, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    header.bytes += line.size() + 1;
    const std::size_t split = std::min(line.find('='), line.size());
    const std::string name = lower_case(trim(std::string_view(line).substr(0, split)));
    if (split < line.size()) header.fields[name] = trim(std::string_view(line).substr(split + 1));
    if (name == last) break;
  }
  return header;
}

bool is_local(const std::string& name) { return name.empty() || lower_case(name) == "local"; }
bool is_several_files(const std::string& name) {
  return name.starts_with("LIST") || name.find('%') != std::string::npos;
}

/// Data in one file, its header's or another.
void require_data_named(const Path& path, const std::string& name, std::size_t header_bytes, bool is_compressed,
                        std::size_t bytes) {
  require_data(is_local(name) ? path : path.parent_path() / name, is_local(name) ? header_bytes : 0, is_compressed,
               bytes);
}

/// The same, for numbers that are written out.
void require_numbers(const Path& path, const std::string& name, std::size_t header_bytes, std::size_t values) {
  const std::string text = read_bytes(is_local(name) ? path : path.parent_path() / name);
  const std::string_view data = std::string_view(text).substr(is_local(name) ? std::min(header_bytes, text.size()) : 0);
  if (split_words(data, " \t\r\n,").size() < values)
    throw InputError("it is cut short: its header promises {} numbers", values);
}

/// MetaIO passes over the files of a list or a pattern that are missing.
void require_slices(const Path& path, const std::string& name, std::size_t header_bytes, std::size_t bytes) {
  std::size_t total = 0;
  const auto add = [&](std::string_view file) {
    require_readable(path.parent_path() / file);
    total += file_size(path.parent_path() / file);
  };
  if (name.starts_with("LIST")) {
    const std::string text = read_bytes(path);
    for (const std::string_view line :
         split_words(std::string_view(text).substr(std::min(header_bytes, text.size())), "\r\n"))
      add(trim(line));
  } else {
    const std::vector<std::string_view> words = split_words(name);
    if (words.size() != 4 ||
        !std::regex_match(std::string(words[0].substr(0, 255)), std::regex("[^%]*%[0-9]?[0-9]?d[^%]*")))
      throw InputError(
          "its ElementDataFile must be a file, LIST, or a pattern with the first number, the last and the step");
    const auto number = [&](int word) {
      return static_cast<int>(std::clamp(parse_number(words[word]).value_or(0), 0.0, 1e6));
    };
    for (int slice = number(1); slice <= number(2); slice += std::max(1, number(3)))
      add(fmt::sprintf(std::string(words[0]), slice));
  }
  if (total < bytes) throw InputError("its slices are cut short: its header promises {} bytes of data", bytes);
}

/// Of the first three axes, whose unit of length has this many millimetres.
Grid metaimage_grid(const itk::ImageIOBase& format, double unit) {
  const unsigned rank = format.GetNumberOfDimensions();
  if (rank < 2) throw InputError("it has 1 dimension, but must have 2 or 3");
  std::array<Index, 3> size{1, 1, 1};
  Matrix3 axes{};
  Vec3d origin{};
  for (int axis = 0; axis < (rank == 2 ? 2 : 3); ++axis) {
    std::vector<double> direction = format.GetDirection(axis);
    direction.resize(3);
    size.at(axis) = static_cast<Index>(format.GetDimensions(axis));
    component(axes, axis) = vec3d(direction[0], direction[1], direction[2]) * (format.GetSpacing(axis) * unit);
    component(origin, axis) = format.GetOrigin(axis) * unit;
  }
  const Affine to_world{transpose(axes), origin};
  return checked_grid(size, rank == 2 ? with_normal(to_world) : to_world);
}

}  // namespace

bool is_metaimage(const Path& path) { return has_suffix(path, ".mha") || has_suffix(path, ".mhd"); }

std::vector<StoredImage> read_metaimage(Reading& reading) {
  const Path& path = reading.source.path;
  const double rank = parse_number(text_header(path, "ndims").fields["ndims"]).value_or(0);
  if (rank < 1 || rank > 10) throw InputError("it is damaged, or no MetaImage: NDims must be from 1 to 10");
  std::vector<StoredImage> volumes;
  within_itk([&] {
    const itk::MetaImageIO::Pointer format = itk::MetaImageIO::New();
    format->SetFileName(path.string());
    format->ReadImageInformation();
    const MetaImage& header = *format->GetMetaImagePointer();
    if (header.ElementToIntensityFunctionSlope() != 1 || header.ElementToIntensityFunctionOffset() != 0)
      reading.remark("its ElementToIntensityFunction is not applied, as in ITK");
    const double unit = millimetres_in(header.DistanceUnitsName()).value_or(1);
    const StoredImage blank{metaimage_grid(*format, unit),
                            element_of(*format),
                            static_cast<int>(format->GetNumberOfComponents()),
                            {},
                            rank == 2 ? 2 : 3,
                            rank > 3 ? format->GetSpacing(3) : 1};
    require_whole_metaimage(path, count_values(*format), element_bytes(blank.element));
    HostArray<Byte> bytes = read_values(*format);

    const std::size_t each = blank.grid.voxels() * blank.components * element_bytes(blank.element);
    volumes.assign(bytes.size() / each, blank);
    if (volumes.size() == 1) {
      volumes[0].bytes = std::move(bytes);
    } else {
      for (std::size_t i = 0; i < volumes.size(); ++i)
        volumes[i].bytes.assign(bytes.data() + i * each, bytes.data() + (i + 1) * each);
    }
    if (blank.components == blank.dimensions && is_floating(blank.element)) {
      for (StoredImage& volume : volumes) map_vectors(volume, diagonal({unit, unit, unit}));
    }
  });
  return volumes;
}

void require_whole_metaimage(const Path& path, std::size_t values, std::size_t width) {
  const std::size_t bytes = values * width;
  TextHeader header = text_header(path, "elementdatafile");
  const std::string& name = header.fields["elementdatafile"];
  const bool is_compressed = lower_case(header.fields["compresseddata"]) == "true";
  if (is_several_files(name)) return require_slices(path, name, header.bytes, is_compressed ? 0 : bytes);
  if (lower_case(header.fields["binarydata"]) == "false") return require_numbers(path, name, header.bytes, values);
  require_data_named(path, name, header.bytes, is_compressed, bytes);
}

}  // namespace fieldwalk::io
