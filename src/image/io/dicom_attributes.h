// The DICOM attributes that are read or written, and their values in GDCM's data sets.
#pragma once

#include <gdcmDataSet.h>
#include <gdcmSequenceOfItems.h>

#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"
#include "io/packed_number.h"

namespace fieldwalk::io {

/// The group is the upper half.
enum class Attribute : Uint32 {
  character_set = 0x0008'0005,
  image_type = 0x0008'0008,
  sop_class_uid = 0x0008'0016,
  instance_uid = 0x0008'0018,
  study_date = 0x0008'0020,
  content_date = 0x0008'0023,
  study_time = 0x0008'0030,
  acquisition_time = 0x0008'0032,
  content_time = 0x0008'0033,
  accession_number = 0x0008'0050,
  modality = 0x0008'0060,
  manufacturer = 0x0008'0070,
  referring_physician = 0x0008'0090,
  study_description = 0x0008'1030,
  series_description = 0x0008'103E,
  operator_name = 0x0008'1070,
  referenced_class_uid = 0x0008'1150,
  referenced_instance_uid = 0x0008'1155,
  referenced_frame_number = 0x0008'1160,
  derivation_description = 0x0008'2111,
  frame_type = 0x0008'9007,
  patient_name = 0x0010'0010,
  patient_id = 0x0010'0020,
  patient_id_issuer = 0x0010'0021,
  patient_birth_date = 0x0010'0030,
  patient_sex = 0x0010'0040,
  patient_age = 0x0010'1010,
  identity_removed = 0x0012'0062,
  deidentification_method = 0x0012'0063,
  scanning_sequence = 0x0018'0020,
  sequence_variant = 0x0018'0021,
  scan_options = 0x0018'0022,
  mr_acquisition_type = 0x0018'0023,
  slice_thickness = 0x0018'0050,
  kvp = 0x0018'0060,
  repetition_time = 0x0018'0080,
  echo_time = 0x0018'0081,
  echo_number = 0x0018'0086,
  spacing_between_slices = 0x0018'0088,
  echo_train_length = 0x0018'0091,
  trigger_time = 0x0018'1060,
  imager_pixel_spacing = 0x0018'1164,
  scanned_pixel_spacing = 0x0018'2010,
  patient_position = 0x0018'5100,
  cardiac_synchronization = 0x0018'9118,
  mr_frame_type = 0x0018'9226,
  ct_frame_type = 0x0018'9329,
  study_uid = 0x0020'000D,
  series_uid = 0x0020'000E,
  study_id = 0x0020'0010,
  series_number = 0x0020'0011,
  acquisition_number = 0x0020'0012,
  instance_number = 0x0020'0013,
  position = 0x0020'0032,
  orientation = 0x0020'0037,
  frame_of_reference_uid = 0x0020'0052,
  laterality = 0x0020'0060,
  temporal_identifier = 0x0020'0100,
  position_reference = 0x0020'1040,
  frame_content = 0x0020'9111,
  plane_position = 0x0020'9113,
  plane_orientation = 0x0020'9116,
  temporal_index = 0x0020'9128,
  cardiac_percentage = 0x0020'9241,
  respiratory_percentage = 0x0020'9245,
  respiratory_synchronization = 0x0020'9253,
  samples_per_pixel = 0x0028'0002,
  photometric_interpretation = 0x0028'0004,
  number_of_frames = 0x0028'0008,
  frame_increment_pointer = 0x0028'0009,
  rows = 0x0028'0010,
  columns = 0x0028'0011,
  pixel_spacing = 0x0028'0030,
  bits_allocated = 0x0028'0100,
  bits_stored = 0x0028'0101,
  high_bit = 0x0028'0102,
  pixel_representation = 0x0028'0103,
  rescale_intercept = 0x0028'1052,
  rescale_slope = 0x0028'1053,
  modality_lut = 0x0028'3000,
  pixel_measures = 0x0028'9110,
  pixel_value_transformation = 0x0028'9145,
  detector_information = 0x0054'0022,
  dose_units = 0x3004'0002,
  dose_type = 0x3004'0004,
  dose_comment = 0x3004'0006,
  dose_summation_type = 0x3004'000A,
  grid_frame_offsets = 0x3004'000C,
  dose_grid_scaling = 0x3004'000E,
  structure_set_label = 0x3006'0002,
  structure_set_description = 0x3006'0006,
  structure_set_date = 0x3006'0008,
  structure_set_time = 0x3006'0009,
  referenced_frames_of_reference = 0x3006'0010,
  referenced_studies = 0x3006'0012,
  referenced_series = 0x3006'0014,
  contour_images = 0x3006'0016,
  rois = 0x3006'0020,
  roi_number = 0x3006'0022,
  roi_frame_of_reference_uid = 0x3006'0024,
  roi_name = 0x3006'0026,
  roi_colour = 0x3006'002A,
  roi_generation_algorithm = 0x3006'0036,
  roi_contours = 0x3006'0039,
  contours = 0x3006'0040,
  contour_type = 0x3006'0042,
  contour_point_count = 0x3006'0046,
  contour_data = 0x3006'0050,
  roi_observations = 0x3006'0080,
  observation_number = 0x3006'0082,
  referenced_roi_number = 0x3006'0084,
  roi_interpreted_type = 0x3006'00A4,
  roi_interpreter = 0x3006'00A6,
  referenced_plans = 0x300C'0002,
  approval_status = 0x300E'0002,
  shared_groups = 0x5200'9229,
  per_frame_groups = 0x5200'9230,
  pixel_data = 0x7FE0'0010
};

inline gdcm::Tag tag_of(Attribute attribute) { return {static_cast<Uint32>(attribute)}; }

inline std::vector<gdcm::DataSet> items_of(const gdcm::DataSet& data, Attribute sequence) {
  std::vector<gdcm::DataSet> items;
  if (!data.FindDataElement(tag_of(sequence))) return items;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> found = data.GetDataElement(tag_of(sequence)).GetValueAsSQ();
  for (std::size_t i = 1; found && i <= found->GetNumberOfItems(); ++i)
    items.push_back(found->GetItem(i).GetNestedDataSet());
  return items;
}

/// What holds for a frame or an item. The data sets that are added later go first.
class DicomAttributes {
 public:
  DicomAttributes() = default;
  explicit DicomAttributes(const gdcm::DataSet& data) { add(data); }

  void add(const gdcm::DataSet& data) { scopes_.push_back(std::make_shared<gdcm::DataSet>(data)); }

  void add_functional_groups(const gdcm::DataSet& groups) {
    using enum Attribute;
    for (const Attribute group :
         {plane_position, plane_orientation, pixel_measures, pixel_value_transformation, frame_content,
          respiratory_synchronization, cardiac_synchronization, ct_frame_type, mr_frame_type}) {
      for (const gdcm::DataSet& item : items_of(groups, group)) add(item);
    }
  }

  std::string text(Attribute attribute) const {
    const std::string_view padded = bytes(attribute);
    return std::string(trim(padded.substr(0, padded.find('\0'))));
  }

  /// Those of a decimal or integer string. It has none if one is spoiled.
  std::vector<double> numbers(Attribute attribute) const {
    const std::string all = text(attribute);
    std::vector<double> values;
    for (const std::string_view word : split_words(all, "\\ ")) {
      const std::optional<double> value = parse_number(word);
      if (!value) return {};
      values.push_back(*value);
    }
    return values;
  }

  double number(Attribute attribute, double otherwise = NAN) const {
    const std::vector<double> values = numbers(attribute);
    return values.empty() ? otherwise : values[0];
  }

  /// One that scales the values, and so must not be passed over if it is spoiled.
  double factor(Attribute attribute, double otherwise) const {
    if (numbers(attribute).empty() && !text(attribute).empty())
      throw InputError("its rescaling holds '{}', which is no number", excerpt(text(attribute)));
    return number(attribute, otherwise);
  }

  template <class T>
  double binary(Attribute attribute) const {
    const std::string_view value = bytes(attribute);
    return value.size() < sizeof(T) ? NAN : static_cast<double>(number_at<T>(value, 0, std::endian::native));
  }

 private:
  std::string_view bytes(Attribute attribute) const {
    for (std::size_t i = scopes_.size(); i-- > 0;) {
      const gdcm::ByteValue* const value = scopes_[i]->GetDataElement(tag_of(attribute)).GetByteValue();
      if (value != nullptr && value->GetLength() > 0) return {value->GetPointer(), value->GetLength()};
    }
    return {};
  }

  std::vector<std::shared_ptr<const gdcm::DataSet>> scopes_;
};

}  // namespace fieldwalk::io
