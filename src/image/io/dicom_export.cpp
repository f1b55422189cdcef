#include "image/io/dicom_export.h"

#include <fmt/chrono.h>
#include <gdcmReader.h>
#include <gdcmUIDGenerator.h>
#include <gdcmWriter.h>

#include <sstream>

#include "base/box.h"
#include "image/io/dicom_attributes.h"
#include "image/io/dicom_series.h"
#include "image/io/image_file.h"
#include "image/io/muted_streams.h"
#include "io/encoding.h"

namespace fieldwalk::io {
namespace {

constexpr const char* research_notice = "Research only, not for clinical use";

/// A decimal string has at most 16 characters.
std::string decimals(const std::vector<double>& numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const double number : numbers) texts.push_back(fmt::format("{:.9g}", fabs(number) < 1e-99 ? 0 : number));
  return fmt::format("{}", fmt::join(texts, "\\"));
}

std::string new_uid() { return gdcm::UIDGenerator().Generate(); }

/// A data set to be written with implicit VRs, which every planning system reads, and whose contours may be any length.
class NewDataSet {
 public:
  using Texts = std::initializer_list<std::pair<Attribute, std::string>>;

  NewDataSet& bytes(Attribute attribute, const std::string& value) {
    gdcm::DataElement element(tag_of(attribute));
    element.SetByteValue(value.data(), static_cast<Uint32>(value.size()));
    data_.Replace(element);
    return *this;
  }

  NewDataSet& texts(Texts values) { return padded(values, ' '); }
  NewDataSet& uids(Texts values) { return padded(values, '\0'); }

  NewDataSet& shorts(std::initializer_list<std::pair<Attribute, int>> values) {
    for (const auto& [attribute, value] : values) {
      const auto narrow = static_cast<std::uint16_t>(value);
      bytes(attribute, std::string(bytes_of(&narrow, 1)));
    }
    return *this;
  }

  NewDataSet& items(Attribute attribute, const std::vector<NewDataSet>& members) {
    const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = new gdcm::SequenceOfItems;
    for (const NewDataSet& member : members) sequence->AddNewUndefinedLengthItem().SetNestedDataSet(member.data_);
    gdcm::DataElement element(tag_of(attribute), 0, gdcm::VR::SQ);
    element.SetValue(*sequence);
    element.SetVLToUndefined();
    data_.Replace(element);
    return *this;
  }

  /// Gives it a new instance UID.
  void write(const Path& path) {
    uids({{Attribute::instance_uid, new_uid()}});
    std::ostringstream stream;
    gdcm::Writer writer;
    writer.GetFile().SetDataSet(data_);
    writer.GetFile().GetHeader().SetDataSetTransferSyntax(gdcm::TransferSyntax::ImplicitVRLittleEndian);
    writer.SetStream(stream);
    if (!writer.Write()) throw RunError("{}: GDCM cannot encode it", final_name(path).string());
    write_bytes(path, stream.view());
  }

 private:
  NewDataSet& padded(Texts values, char filler) {
    for (const auto& [attribute, value] : values) bytes(attribute, value + std::string(value.size() % 2, filler));
    return *this;
  }

  gdcm::DataSet data_;
};

/// The file has been read before, and so is whole.
gdcm::DataSet header_of(const Path& path) {
  gdcm::Reader reader;
  reader.SetFileName(path.c_str());
  reader.ReadUpToTag(tag_of(Attribute::pixel_data), {tag_of(Attribute::pixel_data)});
  return reader.GetFile().GetDataSet();
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return static_cast<Byte>(letter) < 128; });
}

/// The reference's text is kept byte for byte, unless the new text needs UTF-8.
void copy_identity(NewDataSet& data, const DicomAttributes& from, bool needs_utf8) {
  using enum Attribute;
  if (from.text(study_uid).empty() || from.text(frame_of_reference_uid).empty())
    throw InputError("{} lacks a Study Instance UID or a Frame of Reference UID", Key{"reference"});
  const std::string characters = from.text(character_set);
  if (needs_utf8 && !characters.empty() && characters != "ISO_IR 100" && characters != "ISO_IR 192")
    throw InputError("the reference's character set is {}, so names and descriptions must be ASCII",
                     excerpt(characters));
  if (needs_utf8 || !characters.empty()) data.texts({{character_set, needs_utf8 ? "ISO_IR 192" : characters}});
  const auto copy = [&](Attribute each) {
    data.texts({{each, needs_utf8 ? to_utf8(from.text(each)) : from.text(each)}});
  };
  // These must be there, even if they are empty.
  for (const Attribute each : {study_date, study_time, accession_number, referring_physician, patient_name, patient_id,
                               patient_birth_date, patient_sex, study_id, position_reference})
    copy(each);
  for (const Attribute each :
       {study_description, patient_id_issuer, patient_age, identity_removed, deidentification_method}) {
    if (!from.text(each).empty()) copy(each);
  }
  data.uids({{study_uid, from.text(study_uid)}, {frame_of_reference_uid, from.text(frame_of_reference_uid)}});
}

std::string formatted_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format(fmt::runtime(format), local);
}

NewDataSet new_series(const DicomAttributes& reference, DicomKind kind, const std::string& description,
                      bool needs_utf8) {
  using enum Attribute;
  constexpr std::array<std::pair<const char*, const char*>, 4> classes{
      {{"CT", "2"}, {"MR", "4"}, {"RTDOSE", "481.2"}, {"RTSTRUCT", "481.3"}}};
  const auto [name, storage] = classes.at(static_cast<std::size_t>(kind));
  NewDataSet data;
  copy_identity(data, reference, needs_utf8 || !is_ascii(description));
  data.uids({{sop_class_uid, fmt::format("1.2.840.10008.5.1.4.1.1.{}", storage)}, {series_uid, new_uid()}});
  return data.texts({{modality, name},
                     {manufacturer, "fieldwalk"},
                     {series_description, description.empty() ? research_notice : description},
                     {series_number, std::to_string(9001 + static_cast<int>(kind))},
                     {instance_number, "1"}});
}

/// What every slice of a derived image has, but for its place and its pixels.
void describe_pixels(NewDataSet& data, const Grid& grid, int bits, bool is_signed) {
  using enum Attribute;
  const Matrix3 axes = transpose(grid.to_world.linear);
  const Vec3d spacing = grid.spacing();
  const Vec3d across = axes.x / spacing.x;
  const Vec3d down = axes.y / spacing.y;
  data.texts({{derivation_description, fmt::format("Resampled by fieldwalk. {}.", research_notice)},
              {content_date, formatted_now("{:%Y%m%d}")},
              {content_time, formatted_now("{:%H%M%S}")},
              {orientation, decimals({across.x, across.y, across.z, down.x, down.y, down.z})},
              {pixel_spacing, decimals({spacing.y, spacing.x})},
              {slice_thickness, decimals({spacing.z})},
              {photometric_interpretation, "MONOCHROME2"}});
  data.shorts({{samples_per_pixel, 1},
               {rows, grid.size.y},
               {columns, grid.size.x},
               {bits_allocated, bits},
               {bits_stored, bits},
               {high_bit, bits - 1},
               {pixel_representation, is_signed ? 1 : 0}});
}

std::string position_of_slice(const Grid& grid, int slice) {
  const Vec3d origin = grid.position({0, 0, slice});
  return decimals({origin.x, origin.y, origin.z});
}

/// The step between stored values that lets `largest` be at most `limit` of them, as it will be read back.
double step_to_fit(double largest, double limit) {
  return largest > 0 ? parse_number(decimals({largest / limit})).value_or(1) : 1;
}

template <class T>
std::string quantised(std::span<const float> values, double step) {
  std::vector<T> stored(values.size());
  std::ranges::transform(values, stored.begin(), [&](float value) { return static_cast<T>(std::round(value / step)); });
  return std::string(bytes_of(stored.data(), stored.size()));
}

void write_scan(ResultFolder& folder, NewDataSet data, const HostVolume& scan, DicomKind kind,
                const DicomAttributes& reference) {
  using enum Attribute;
  constexpr double limit = 32767;
  const auto [lowest, highest] = std::ranges::minmax(scan.values);
  const double largest = max(-lowest, highest);
  // Hounsfield units are whole numbers. MR has no unit, and its values may be small.
  const bool rounds =
      kind == DicomKind::ct || std::ranges::all_of(scan.values, [](float value) { return value == floor(value); });
  const double step = rounds && lowest >= -limit - 1 && highest <= limit ? 1 : step_to_fit(largest, limit);
  describe_pixels(data, scan.grid, 16, true);
  data.texts({{patient_position, reference.text(patient_position)}, {laterality, reference.text(laterality)}});
  if (kind == DicomKind::ct) {
    data.texts({{image_type, R"(DERIVED\SECONDARY\AXIAL)"}, {kvp, ""}, {acquisition_number, ""}});
  } else {
    // The sequence is not known, and these values stand for a research mode.
    data.texts({{image_type, R"(DERIVED\SECONDARY\OTHER)"},
                {scanning_sequence, "RM"},
                {sequence_variant, "NONE"},
                {scan_options, ""},
                {mr_acquisition_type, ""},
                {repetition_time, ""},
                {echo_time, ""},
                {echo_train_length, ""}});
  }
  if (kind == DicomKind::ct || step != 1) data.texts({{rescale_intercept, "0"}, {rescale_slope, decimals({step})}});
  const Index pixels = Index{scan.grid.size.x} * scan.grid.size.y;
  for (int z = 0; z < scan.grid.size.z; ++z) {
    data.texts({{instance_number, std::to_string(z + 1)}, {position, position_of_slice(scan.grid, z)}});
    data.bytes(pixel_data, quantised<std::int16_t>(std::span(scan.values).subspan(z * pixels, pixels), step));
    data.write(folder.stage(fmt::format("{}_{:04}.dcm", dicom_kind_names[static_cast<std::size_t>(kind)], z + 1)));
  }
}

NewDataSet reference_to(const std::string& sop_class, const std::string& instance) {
  return NewDataSet().uids(
      {{Attribute::referenced_class_uid, sop_class}, {Attribute::referenced_instance_uid, instance}});
}

/// A reference that is itself a dose also lends its plans and its type.
void write_dose(ResultFolder& folder, NewDataSet data, const HostVolume& dose, const gdcm::DataSet& reference) {
  using enum Attribute;
  const Grid& grid = dose.grid;
  const auto [lowest, highest] = std::ranges::minmax(dose.values);
  if (lowest < 0)
    throw InputError("it has values down to {:g}, but a dose cannot be negative; warp it linearly", lowest);
  if (grid.voxels() >= Index{1} << 30) throw InputError("it has too many voxels for one DICOM file");
  // Some readers take the values for signed ones.
  const double step = step_to_fit(highest, 2e9);
  const Matrix3 axes = transpose(grid.to_world.linear);
  const double gap = dot(axes.z, cross(axes.x, axes.y)) / length(cross(axes.x, axes.y));
  std::vector<double> offsets(grid.size.z);
  for (int z = 0; z < grid.size.z; ++z) offsets[z] = z * gap;
  std::vector<NewDataSet> plans;
  for (const gdcm::DataSet& item : items_of(reference, referenced_plans)) {
    const DicomAttributes plan(item);
    plans.push_back(reference_to(plan.text(referenced_class_uid), plan.text(referenced_instance_uid)));
  }
  if (!plans.empty()) data.items(referenced_plans, plans);
  const std::string type = DicomAttributes(reference).text(dose_type);
  describe_pixels(data, grid, 32, false);
  data.texts({{image_type, R"(DERIVED\SECONDARY\DOSE)"},
              {operator_name, ""},
              {position, position_of_slice(grid, 0)},
              {dose_units, "GY"},
              {dose_type, type.empty() ? "PHYSICAL" : type},
              {dose_comment, research_notice},
              {dose_summation_type, plans.size() > 1 ? "MULTI_PLAN" : "PLAN"},
              {dose_grid_scaling, decimals({step})},
              {number_of_frames, std::to_string(grid.size.z)},
              {grid_frame_offsets, decimals(offsets)}});
  const gdcm::Tag offsets_tag = tag_of(grid_frame_offsets);
  data.bytes(frame_increment_pointer,
             std::string(bytes_of(std::array{offsets_tag.GetGroup(), offsets_tag.GetElement()}.data(), 2)));
  data.bytes(pixel_data, quantised<Uint32>(dose.values, step)).write(folder.stage("dose.dcm"));
}

NewDataSet contour_item(const image::Contour& contour, const NewDataSet& slice) {
  using enum Attribute;
  std::vector<double> coordinates;
  for (const Vec3d& point : contour.points) coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
  return NewDataSet()
      .items(contour_images, {slice})
      .texts({{contour_type, "CLOSED_PLANAR"},
              {contour_point_count, std::to_string(contour.points.size())},
              {contour_data, decimals(coordinates)}});
}

/// The way from the frame of reference through the study and the series to their slices.
NewDataSet frame_of_reference_item(const DicomAttributes& from, const std::vector<NewDataSet>& slices) {
  using enum Attribute;
  constexpr const char* study_class = "1.2.840.10008.3.1.2.3.1";
  const NewDataSet series = NewDataSet().uids({{series_uid, from.text(series_uid)}}).items(contour_images, slices);
  const NewDataSet study = reference_to(study_class, from.text(study_uid)).items(referenced_series, {series});
  return NewDataSet()
      .uids({{frame_of_reference_uid, from.text(frame_of_reference_uid)}})
      .items(referenced_studies, {study});
}

Box box_of(const Grid& grid) {
  Box box;
  for (int corner = 0; corner < 8; ++corner)
    box.include(apply(grid.to_world, to_vec3d(grid.size * ints3(corner & 1, corner >> 1 & 1, corner >> 2)) - 0.5));
  return box;
}

}  // namespace

std::string dicom_file_names(DicomKind kind) {
  const bool has_slices = kind == DicomKind::ct || kind == DicomKind::mr;
  return dicom_kind_names[static_cast<std::size_t>(kind)] + (has_slices ? R"(_\d+\.dcm)" : R"(\.dcm)");
}

std::vector<Grid> DicomReference::slices() const {
  std::vector<Grid> grids;
  grids.reserve(stack.frames.size());
  for (const DicomFrame& frame : stack.frames)
    grids.push_back(
        {{frame.columns, frame.rows, 1}, {transpose({frame.across, frame.down, frame.normal()}), frame.origin}});
  return grids;
}

DicomReference read_dicom_reference(ImageSource source, Monitor& monitor) {
  if (!is_directory(source.path)) require_readable(source.path);
  // Tilted and uneven slices will do, since their pixels are not read.
  source.resample = "nearest";
  Reading reading{source};
  const DicomReference reference = with_error_context(source.path.string(), [&] {
    if (!is_dicom_source(source.path)) throw InputError("it is not DICOM, and so names no patient and no study");
    std::vector<DicomStack> stacks = find_dicom_stacks(reading);
    if (source.phase ? *source.phase < 0 || *source.phase >= std::ssize(stacks) : stacks.size() > 1)
      throw InputError("choose one of its phases, from 0 to {}, with {}", stacks.size() - 1, Key{"phase"});
    DicomStack& stack = stacks[source.phase.value_or(0)];
    for (const DicomFrame& frame : stack.frames) require_readable(frame.file);
    const MutedStreams muted;
    const DicomAttributes first(header_of(stack.frames[0].file));
    return DicomReference{std::move(stack), first.text(Attribute::frame_of_reference_uid),
                          first.text(Attribute::modality) == "RTDOSE"};
  });
  for (const std::string& remark : reading.remarks) monitor.warn(fmt::format("{}: {}", source.path.string(), remark));
  return reference;
}

void check_dicom_text(std::string_view what, const std::string& text) {
  const auto is_barred = [](char letter) { return letter == '\\' || static_cast<Byte>(letter) < ' '; };
  if (text.size() > 64 || std::ranges::any_of(text, is_barred))
    throw InputError("{} '{}' must have at most 64 bytes, and no backslash or control character", what, excerpt(text));
}

void write_dicom_image(ResultFolder& folder, Monitor& monitor, const HostVolume& image, DicomKind kind,
                       const DicomReference& reference, const std::string& description) {
  if (!std::ranges::all_of(image.values, [](float value) { return isfinite(value); }))
    throw InputError("it has values that are not finite, which DICOM cannot hold");
  const Box own = box_of(image.grid);
  const Box theirs = box_of(reference.stack.grid);
  const Vec3d overlap = min(own.high, theirs.high) - max(own.low, theirs.low);
  if (smallest_component(overlap) <= 0)
    monitor.warn("the image lies wholly outside the reference series; is it in that frame of reference?");
  const MutedStreams muted;
  const gdcm::DataSet header = header_of(reference.stack.frames[0].file);
  const DicomAttributes from(header);
  const NewDataSet data = new_series(from, kind, description, false);
  kind == DicomKind::dose ? write_dose(folder, data, image, header) : write_scan(folder, data, image, kind, from);
}

void write_dicom_structures(ResultFolder& folder, const std::vector<image::Structure>& structures,
                            const DicomReference& reference, const std::string& description) {
  using enum Attribute;
  if (structures.empty()) throw InputError("there is no structure to write");
  // Okabe and Ito's colours, which most people can tell apart.
  constexpr std::array colours{R"(230\159\0)", R"(86\180\233)", R"(0\158\115)",  R"(240\228\66)",
                               R"(0\114\178)", R"(213\94\0)",   R"(204\121\167)"};
  const MutedStreams muted;
  const DicomAttributes from(header_of(reference.stack.frames[0].file));
  std::vector<NewDataSet> slices;
  for (const DicomFrame& frame : reference.stack.frames) {
    slices.push_back(reference_to(from.text(sop_class_uid), frame.instance));
    if (from.number(number_of_frames, 1) > 1)
      slices.back().texts({{referenced_frame_number, std::to_string(frame.index + 1)}});
  }
  std::vector<NewDataSet> names;
  std::vector<NewDataSet> outlines;
  std::vector<NewDataSet> observations;
  for (const image::Structure& structure : structures) {
    check_dicom_text("the name", structure.name);
    if (std::ranges::count(structures, structure.name, &image::Structure::name) > 1)
      throw InputError("several structures would be named '{}'", structure.name);
    const char* const colour = colours.at(names.size() % colours.size());
    const std::string number = std::to_string(names.size() + 1);
    names.emplace_back()
        .uids({{roi_frame_of_reference_uid, reference.frame_of_reference}})
        .texts({{roi_number, number}, {roi_name, structure.name}, {roi_generation_algorithm, "AUTOMATIC"}});
    std::vector<NewDataSet> items;
    items.reserve(structure.contours.size());
    for (const image::Contour& contour : structure.contours)
      items.push_back(contour_item(contour, slices[contour.slice]));
    outlines.emplace_back().texts({{roi_colour, colour}, {referenced_roi_number, number}});
    if (!items.empty()) outlines.back().items(contours, items);
    observations.emplace_back().texts({{observation_number, number},
                                       {referenced_roi_number, number},
                                       {roi_interpreted_type, ""},
                                       {roi_interpreter, ""}});
  }
  new_series(from, DicomKind::structures, description,
             !std::ranges::all_of(structures, is_ascii, &image::Structure::name))
      .texts({{operator_name, ""},
              {structure_set_label, "RESEARCH"},
              {structure_set_description, fmt::format("DERIVED by fieldwalk. {}.", research_notice)},
              {structure_set_date, formatted_now("{:%Y%m%d}")},
              {structure_set_time, formatted_now("{:%H%M%S}")},
              {approval_status, "UNAPPROVED"}})
      .items(referenced_frames_of_reference, {frame_of_reference_item(from, slices)})
      .items(rois, names)
      .items(roi_contours, outlines)
      .items(roi_observations, observations)
      .write(folder.stage("structures.dcm"));
}

}  // namespace fieldwalk::io
