#include "image/io/dicom_frames.h"

#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmPixmapReader.h>
#include <itkGDCMImageIO.h>

#include <map>

#include "base/text.h"
#include "image/io/dicom_attributes.h"
#include "image/io/itk_format.h"
#include "image/io/muted_streams.h"

namespace fieldwalk::io {
namespace {

void set_plane(DicomFrame& frame, const DicomAttributes& own) {
  const std::vector<double> cosines = own.numbers(Attribute::orientation);
  const auto direction = [&](int first) { return vec3d(cosines[first], cosines[first + 1], cosines[first + 2]); };
  const bool has_directions = cosines.size() == 6 && length(cross(direction(0), direction(3))) > 0;
  if (!has_directions) frame.remarks.emplace_back("it has no Image Orientation, and is taken for axial");
  // The first is the distance between rows. Radiographs and scanned films have attributes of their own.
  std::vector<double> spacing;
  for (const Attribute each :
       {Attribute::pixel_spacing, Attribute::imager_pixel_spacing, Attribute::scanned_pixel_spacing}) {
    if (spacing.empty()) spacing = own.numbers(each);
  }
  if (spacing.size() == 1) spacing.push_back(spacing[0]);
  if (spacing.empty() || spacing[0] == 0 || spacing[1] == 0) {
    spacing = {1, 1};
    frame.remarks.emplace_back("it has no Pixel Spacing, which is taken for 1 mm");
  }
  frame.across = (has_directions ? direction(0) / length(direction(0)) : identity.x) * spacing[1];
  frame.down = (has_directions ? direction(3) / length(direction(3)) : identity.y) * spacing[0];
  const double thickness = own.number(Attribute::spacing_between_slices, own.number(Attribute::slice_thickness, 0));
  frame.thickness = thickness == 0 ? 1 : thickness;
}

/// `offsets` are a dose's. Without those or a position of their own, the frames of a file follow the first evenly.
void set_position(DicomFrame& frame, const DicomAttributes& own, const std::vector<double>& offsets, bool follows) {
  const std::vector<double> position = own.numbers(Attribute::position);
  frame.has_position = position.size() == 3;
  if (frame.has_position) frame.origin = {position[0], position[1], position[2]};
  if (!follows) return;
  // A dose's offsets begin at 0 or at the first frame's z.
  const double offset = offsets.empty() ? frame.index * frame.thickness : offsets.at(frame.index) - offsets[0];
  frame.origin = frame.origin + frame.normal() * offset;
  if (offsets.empty()) {
    frame.remarks.push_back(fmt::format("its frames have no positions of their own, and are taken to lie {:g} mm apart",
                                        fabs(frame.thickness)));
  }
}

void set_values(DicomFrame& frame, const DicomAttributes& own) {
  using enum Attribute;
  const double dose_scaling = own.factor(dose_grid_scaling, 1);
  const double slope = own.factor(rescale_slope, 1);
  if (slope == 0) frame.remarks.emplace_back("its Rescale Slope is 0, and is taken for 1");
  // A dose has no rescaling by the standard, but some writers repeat its scaling there.
  frame.slope = dose_scaling != 1 || slope == 0 ? dose_scaling : slope;
  frame.intercept = own.factor(rescale_intercept, 0);
  if (const std::string units = own.text(dose_units); !units.empty() && units != "GY")
    frame.remarks.push_back(fmt::format("its Dose Units are {}, and not gray", excerpt(units)));
  if (own.text(photometric_interpretation) == "MONOCHROME1")
    frame.remarks.emplace_back("it is MONOCHROME1: viewers show it inverted, but its values are kept");

  const std::string type = own.text(image_type) + own.text(frame_type);
  frame.is_localizer = type.find("LOCALIZER") != std::string::npos;
  if (type.find("MOSAIC") != std::string::npos)
    frame.remarks.emplace_back("it is a mosaic, whose tiles are read as one slice; dcm2niix can unpack it");
  frame.phase = {own.binary<float>(respiratory_percentage),
                 own.binary<float>(cardiac_percentage),
                 own.binary<Uint32>(temporal_index),
                 own.number(temporal_identifier),
                 own.number(trigger_time),
                 own.number(echo_number),
                 own.number(acquisition_number),
                 own.number(acquisition_time),
                 own.number(instance_number),
                 static_cast<double>(frame.index)};
}

std::vector<DicomFrame> describe_frames(const Path& path, const gdcm::File& file, const DicomAttributes& shared) {
  using enum Attribute;
  const gdcm::DataSet& data = file.GetDataSet();
  const double width = shared.binary<std::uint16_t>(columns);
  const double height = shared.binary<std::uint16_t>(rows);
  if (!(width * height > 0)) return {};
  const double count = max(shared.number(number_of_frames, 1), 1.0);
  if (count > static_cast<double>(std::min<std::uintmax_t>(file_size(path), 1'000'000)))
    throw InputError("it is cut short or damaged: its header promises {} frames", count);
  const std::vector<gdcm::DataSet> per_frame = items_of(data, per_frame_groups);
  const std::vector<double> offsets = shared.numbers(grid_frame_offsets);
  for (const std::size_t described : {per_frame.size(), offsets.size()}) {
    if (described > 0 && static_cast<double>(described) < count)
      throw InputError("it has {} frames, but gives the positions of only {}", count, described);
  }
  const bool has_own_positions = std::ranges::any_of(
      per_frame, [](const gdcm::DataSet& groups) { return groups.FindDataElement(tag_of(plane_position)); });

  std::vector<DicomFrame> frames;
  for (int index = 0; index < static_cast<int>(count); ++index) {
    DicomAttributes own = shared;
    if (!per_frame.empty()) own.add_functional_groups(per_frame[index]);
    const std::string name = path.filename().string() + (count > 1 ? fmt::format(" (frame {})", index + 1) : "");
    DicomFrame frame{path, name, own.text(instance_uid), index, static_cast<int>(width), static_cast<int>(height)};
    set_plane(frame, own);
    set_position(frame, own, offsets, count > 1 && !has_own_positions);
    set_values(frame, own);
    if (data.FindDataElement(tag_of(modality_lut))) frame.remarks.emplace_back("its Modality LUT is not applied");
    if (file.GetHeader().GetDataSetTransferSyntax() == gdcm::TransferSyntax::ExplicitVRBigEndian &&
        own.binary<std::uint16_t>(bits_allocated) > 16)
      frame.remarks.emplace_back("programs differ on the order of 32-bit big-endian pixels, so check its values");
    frames.push_back(std::move(frame));
  }
  return frames;
}

std::vector<StoredImage> split_frames(std::string_view data, const gdcm::Pixmap& image, Element element,
                                      int components) {
  const Grid grid = checked_grid({image.GetColumns(), image.GetRows(), 1}, translation({}));
  const Index each = grid.voxels() * components;
  return split_volumes(data, grid,
                       {.element = element,
                        .strides = {components, Index{components} * grid.size.x, 0},
                        .components = {components, 1},
                        .volumes = {std::ssize(data) / (each * static_cast<Index>(element_bytes(element))), each}});
}

/// ITK turns palettes, colour spaces and single bits into plain values.
std::vector<StoredImage> pixels_through_itk(const Path& path, const gdcm::Pixmap& image) {
  std::vector<StoredImage> frames;
  within_itk([&] {
    const itk::GDCMImageIO::Pointer format = itk::GDCMImageIO::New();
    format->SetFileName(path.string());
    format->ReadImageInformation();
    const HostArray<Byte> bytes = read_values(*format);
    frames = split_frames(bytes_of(bytes.data(), bytes.size()), image, element_of(*format),
                          static_cast<int>(format->GetNumberOfComponents()));
  });
  return frames;
}

}  // namespace

DicomSeries read_dicom_frames(const Path& path) {
  using enum Attribute;
  const MutedStreams muted;
  gdcm::Reader reader;
  reader.SetFileName(path.c_str());
  if (!reader.ReadUpToTag(tag_of(pixel_data), {tag_of(pixel_data)})) throw InputError("its DICOM header is damaged");
  const gdcm::DataSet& data = reader.GetFile().GetDataSet();
  DicomAttributes shared;
  // Nuclear medicine keeps its position and orientation with the detector.
  if (const auto detectors = items_of(data, detector_information); !detectors.empty()) shared.add(detectors[0]);
  shared.add(data);
  for (const gdcm::DataSet& groups : items_of(data, shared_groups)) shared.add_functional_groups(groups);

  DicomSeries series{shared.text(series_uid), shared.text(modality), shared.text(series_description)};
  if (const double number = shared.number(series_number); isfinite(number)) series.number = number;
  try {
    series.frames = describe_frames(path, reader.GetFile(), shared);
  } catch (const InputError& error) {
    series.fault = error.message();
  }
  return series;
}

std::vector<StoredImage> read_dicom_pixels(const Path& path) {
  using Format = gdcm::PixelFormat;
  static const std::map<Format::ScalarType, Element> elements{
      {Format::UINT8, Element::uint8},   {Format::INT8, Element::int8},     {Format::UINT12, Element::uint16},
      {Format::INT12, Element::int16},   {Format::UINT16, Element::uint16}, {Format::INT16, Element::int16},
      {Format::UINT32, Element::uint32}, {Format::INT32, Element::int32}};
  const MutedStreams muted;
  // GDCM's ImageReader, unlike this one, asserts on the geometry of files that it does not expect.
  gdcm::PixmapReader reader;
  reader.SetFileName(path.c_str());
  if (!reader.Read()) throw InputError("its attributes of pixels are damaged, or of a kind that GDCM does not read");
  const gdcm::Pixmap& image = reader.GetPixmap();
  const Format& format = image.GetPixelFormat();
  if (format.GetSamplesPerPixel() != 1 || !elements.contains(format.GetScalarType()) ||
      image.GetPhotometricInterpretation() == gdcm::PhotometricInterpretation::PALETTE_COLOR)
    return pixels_through_itk(path, image);

  const double values =
      1.0 * image.GetColumns() * image.GetRows() * (image.GetNumberOfDimensions() > 2 ? image.GetDimension(2) : 1);
  require_room_for(values, elements.at(format.GetScalarType()));
  const gdcm::ByteValue* const native = image.GetDataElement().GetByteValue();
  if (native != nullptr && native->GetLength() < values * format.GetBitsAllocated() / 8)
    throw InputError("its Pixel Data is cut short: its header promises {} pixels", values);
  // Only from native pixels does GDCM take the sign and the bits that the header gives, and not the codec's own.
  gdcm::ImageChangeTransferSyntax decoder;
  decoder.SetTransferSyntax(gdcm::TransferSyntax::ImplicitVRLittleEndian);
  decoder.SetInput(image);
  const bool is_decoded = native != nullptr || decoder.Change();
  const gdcm::Pixmap& plain = native == nullptr && is_decoded ? decoder.GetOutputAsPixmap() : image;
  HostArray<char> bytes(plain.GetBufferLength());
  if (!is_decoded || !plain.GetBuffer(bytes.data()) || !elements.contains(plain.GetPixelFormat().GetScalarType())) {
    throw InputError("its pixels are damaged, or GDCM cannot decode their transfer syntax, {}",
                     image.GetTransferSyntax().GetString());
  }
  return split_frames({bytes.data(), bytes.size()}, plain, elements.at(plain.GetPixelFormat().GetScalarType()), 1);
}

}  // namespace fieldwalk::io
