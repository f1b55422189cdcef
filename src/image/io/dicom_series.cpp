#include "image/io/dicom_series.h"

#include <map>
#include <set>

#include "base/text.h"
#include "image/io/dicom_file.h"
#include "image/io/regrid.h"

namespace fieldwalk::io {
namespace {

/// Names the file in errors, unless it is the source itself.
template <class Work>
auto for_dicom_file(const Path& file, const Reading& reading, const Work& work) {
  const Path& source = reading.source.path;
  return file == source ? work() : with_error_context(file.lexically_relative(source).string(), work);
}

/// In a folder, a file without pixels gives no frames, unless it must be a slice.
DicomSeries frames_in(const Path& path, Reading& reading) {
  const DicomFile file = inspect_dicom(path);
  if (file.extent == DicomExtent::cut_elsewhere) throw InputError("the slice is cut short or damaged");
  if (file.extent != DicomExtent::no_pixels) {
    DicomSeries series = read_dicom_frames(path);
    if (file.extent == DicomExtent::cut_pixels) series.fault = "it is cut short within its pixels";
    return series;
  }
  const bool is_named = path == reading.source.path;
  if (!file.unknown_syntax.empty()) {
    const std::string cause = fmt::format("GDCM does not know the transfer syntax {}; decompress it, as with pydicom",
                                          excerpt(file.unknown_syntax));
    if (is_named || file.may_be_ct) throw InputError("{}", cause);
    reading.remark("a file is left out, since {}", cause);
  }
  if (file.may_be_ct) throw InputError("it is not a whole DICOM image, but cut short or damaged before its pixels");
  return {};
}

/// By their UIDs.
std::map<std::string, DicomSeries> find_series(Reading& reading) {
  const Path& source = reading.source.path;
  std::set<Path> files;
  if (is_directory(source)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
      if (entry.is_regular_file()) files.insert(entry.path());
    }
  } else {
    files.insert(source);
  }
  std::map<std::string, DicomSeries> found;
  for (const Path& file : files) {
    DicomSeries part = for_dicom_file(file, reading, [&] { return frames_in(file, reading); });
    if (part.frames.empty() && part.fault.empty()) continue;
    if (!part.fault.empty() && file != source) part.fault.insert(0, file.lexically_relative(source).string() + ": ");
    const auto [known, is_new] = found.try_emplace(part.uid, part);
    if (!is_new) std::ranges::copy(part.frames, std::back_inserter(known->second.frames));
    if (known->second.fault.empty()) known->second.fault = part.fault;
  }
  if (found.empty()) {
    throw InputError("{}{}",
                     is_directory(source)
                         ? "the folder holds no DICOM image"
                         : "it is DICOM without Pixel Data, such as a plan, or a structure set for `image structures`",
                     reading.remarks.empty() ? "" : "; " + reading.remarks.back());
  }
  return found;
}

DicomSeries choose_series(std::map<std::string, DicomSeries> found, const ImageSource& source) {
  if (!is_directory(source.path)) return std::move(found.begin()->second);
  std::string list;
  std::vector<DicomSeries*> chosen;
  int place = 0;
  for (auto& [uid, series] : found) {
    ++place;
    if ((source.series.empty() || source.series == uid || source.series == std::to_string(place)) &&
        (!source.series_number || series.number == source.series_number))
      chosen.push_back(&series);
    list += fmt::format("\n  {}: {} '{}', {} slices, {}, UID {}", place, series.modality, series.description,
                        series.frames.size(),
                        series.number ? fmt::format("Series Number {}", *series.number) : "no Series Number", uid);
  }
  if (chosen.size() == 1) return std::move(*chosen[0]);
  const bool has_choice = !source.series.empty() || source.series_number;
  throw InputError(
      "{}choose one of its {} series with {} (its place below, or its UID) or {}, or in register with {}, {}, {} or "
      "{}:{}",
      has_choice ? fmt::format("the choice matches {}; ", chosen.size()) : "", found.size(), Key{"series"},
      Key{"series_number"}, Key{"fixed_series"}, Key{"moving_series"}, Key{"fixed_series_number"},
      Key{"moving_series_number"}, list);
}

/// Decodes each file once, and keeps the frames that are still to be used.
class DicomPixels {
 public:
  StoredImage take(const DicomFrame& frame) {
    const auto [file, is_new] = files_.try_emplace(frame.file);
    if (is_new) file->second = read_dicom_pixels(frame.file);
    std::vector<StoredImage>& frames = file->second;
    if (frame.index >= std::ssize(frames) || frames[frame.index].grid.size != ints3(frame.columns, frame.rows, 1))
      throw InputError("its pixels have another size than its header gives");
    return std::move(frames[frame.index]);
  }

 private:
  std::map<Path, std::vector<StoredImage>> files_;
};

/// int16 if that holds every value, as it does Hounsfield units.
StoredImage narrowed(StoredImage image) {
  const bool fits = with_type(image.element, [&]<class T>(T) {
    return std::ranges::all_of(
        std::span(reinterpret_cast<const T*>(image.bytes.data()), image.bytes.size() / sizeof(T)),
        [](double value) { return value >= -32768 && value <= 32767 && value == static_cast<int>(value); });
  });
  return fits ? rescaled(image, Element::int16) : std::move(image);
}

StoredImage read_stack(const DicomStack& stack, DicomPixels& pixels, const Reading& reading) {
  std::vector<StoredImage> slices;
  for (const DicomFrame& frame : stack.frames) {
    require_readable(frame.file);
    slices.push_back(for_dicom_file(frame.file, reading, [&] { return pixels.take(frame); }));
    if (slices.back().components != slices[0].components)
      throw InputError("the slices {} and {} are not both in colour", stack.frames[0].name, frame.name);
  }
  // The frames of one file keep its type, unless they are rescaled. Those of several may differ in theirs.
  const bool keeps_type = std::ranges::all_of(stack.frames, [&](const DicomFrame& frame) {
    return frame.file == stack.frames[0].file && frame.slope == 1 && frame.intercept == 0;
  });
  const Element wide = element_bytes(slices[0].element) > 2 ? Element::float64 : Element::float32;
  StoredImage volume{stack.grid, keeps_type ? slices[0].element : wide, slices[0].components};
  volume.bytes.reserve(volume.grid.voxels() * volume.components * element_bytes(volume.element));
  for (std::size_t z = 0; z < slices.size(); ++z) {
    const StoredImage slice =
        rescaled(std::exchange(slices[z], {}), volume.element, stack.frames[z].slope, stack.frames[z].intercept);
    volume.bytes.insert(volume.bytes.end(), slice.bytes.begin(), slice.bytes.end());
  }
  return keeps_type ? std::move(volume) : narrowed(std::move(volume));
}

}  // namespace

std::vector<DicomStack> find_dicom_stacks(Reading& reading) {
  DicomSeries series = choose_series(find_series(reading), reading.source);
  if (!series.fault.empty()) throw InputError("{}", series.fault);
  return stack_frames(std::move(series.frames), reading);
}

std::vector<StoredImage> read_dicom(Reading& reading) {
  const std::vector<DicomStack> stacks = find_dicom_stacks(reading);
  require_room_for(static_cast<double>(stacks[0].grid.voxels()) * static_cast<double>(stacks.size()), Element::float32);
  DicomPixels pixels;
  std::set<std::string> remarks;
  std::vector<StoredImage> volumes;
  for (const DicomStack& stack : stacks) {
    std::vector<Vec3d> origins;
    for (const DicomFrame& frame : stack.frames) {
      origins.push_back(frame.origin);
      remarks.insert(frame.remarks.begin(), frame.remarks.end());
    }
    StoredImage volume = read_stack(stack, pixels, reading);
    volumes.push_back(stack.is_even ? std::move(volume) : regrid(volume, origins, reading));
  }
  std::ranges::copy(remarks, std::back_inserter(reading.remarks));
  return volumes;
}

}  // namespace fieldwalk::io
