#include "image/io/structure_set.h"

#include <gdcmReader.h>

#include "image/io/dicom_attributes.h"
#include "image/io/dicom_file.h"
#include "image/io/muted_streams.h"
#include "io/encoding.h"

namespace fieldwalk::io {
namespace {

/// GDCM gives no items for a sequence that it cannot parse, which must not pass for an empty one.
std::vector<gdcm::DataSet> whole_items(const gdcm::DataSet& data, Attribute sequence) {
  std::vector<gdcm::DataSet> items = items_of(data, sequence);
  const gdcm::ByteValue* const unparsed = data.GetDataElement(tag_of(sequence)).GetByteValue();
  if (items.empty() && unparsed != nullptr && unparsed->GetLength() > 0)
    throw InputError("one of its sequences is damaged");
  return items;
}

void add_contours(const gdcm::DataSet& roi, image::Structure& structure, StructureSet::Details& details) {
  Index place = 0;
  for (const gdcm::DataSet& item : whole_items(roi, Attribute::contours)) {
    const DicomAttributes contour(item);
    const std::vector<double> numbers = contour.numbers(Attribute::contour_data);
    const auto count = static_cast<double>(numbers.size()) / 3;
    ++place;
    if (numbers.size() % 3 != 0 || contour.number(Attribute::contour_point_count, count) != count ||
        std::ranges::any_of(numbers, [](double number) { return fabs(number) > 1e9; }))
      throw InputError("contour {} of '{}' is damaged: its data are not the points that it counts", place,
                       structure.name);
    if (!contour.text(Attribute::contour_type).starts_with("CLOSED") || count < 3) {
      ++details.open_contours;
      continue;
    }
    std::vector<Vec3d>& points = structure.contours.emplace_back().points;
    for (std::size_t i = 0; i < numbers.size(); i += 3) points.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  }
}

StructureSet structures_in(const gdcm::DataSet& data) {
  using enum Attribute;
  StructureSet set;
  std::map<double, std::size_t> places;
  for (const gdcm::DataSet& item : whole_items(data, rois)) {
    const DicomAttributes roi(item);
    const double number = roi.number(roi_number);
    if (std::isnan(number) || !places.emplace(number, places.size()).second)
      throw InputError("the ROI Number of its structure {} is missing or repeated", set.structures.size() + 1);
    const std::string name = to_utf8(roi.text(roi_name));
    set.structures.push_back({name.empty() ? fmt::format("ROI {}", number) : name});
    set.details.push_back({roi.text(roi_frame_of_reference_uid)});
  }
  if (places.empty() || !data.FindDataElement(tag_of(roi_contours)))
    throw InputError("it is DICOM, but no RT Structure Set, or one without structures");
  for (const gdcm::DataSet& item : whole_items(data, roi_contours)) {
    const double number = DicomAttributes(item).number(referenced_roi_number);
    if (std::isnan(number) || !places.contains(number))
      throw InputError("it has contours of ROI {}, which it does not list", number);
    add_contours(item, set.structures[places[number]], set.details[places[number]]);
  }
  return set;
}

}  // namespace

StructureSet read_structure_set(const Path& path) {
  require_readable(path);
  return with_error_context(path.string(), [&] {
    const DicomFile file = inspect_dicom(path);
    if (!file.is_dicom) throw InputError("it is not DICOM, as an RT Structure Set is");
    if (file.extent != DicomExtent::whole && !is_whole_up_to(path, static_cast<Uint32>(Attribute::roi_contours)))
      throw InputError("it is cut short or damaged, or no RT Structure Set");
    const MutedStreams muted;
    try {
      gdcm::Reader reader;
      reader.SetFileName(path.c_str());
      if (!reader.ReadUpToTag(tag_of(Attribute::roi_contours))) throw InputError("it is damaged");
      return structures_in(reader.GetFile().GetDataSet());
    } catch (const gdcm::Exception&) {
      throw InputError("one of its sequences is damaged");
    }
  });
}

}  // namespace fieldwalk::io
