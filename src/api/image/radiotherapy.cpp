// The calls of fieldwalk/image.h for radiotherapy: structures in, the sum of doses, and DICOM out.
#include "api/image/images.h"
#include "image/io/structure_files.h"
#include "image/workflow/dose.h"

namespace fieldwalk::v1::image {

using namespace detail;

namespace {

namespace engine = fieldwalk::image;

/// `stage` takes the folder, a monitor and the reference.
template <class Stage>
void write_series(io::DicomKind kind, const std::filesystem::path& path, const DicomOptions& options,
                  const Stage& stage) {
  require_setting(!options.reference.empty(), "reference", "must name a DICOM series");
  io::check_dicom_text("the description", options.description);
  io::ResultFolder folder(path, io::dicom_file_names(kind), options.overwrite, io::ResultFolder::without_report);
  io::ImageSource source(options.reference, options.series);
  source.series_number = options.series_number;
  source.phase = options.phase;
  Monitor monitor = monitor_for(options.on_warning);
  const io::DicomReference reference = io::read_dicom_reference(source, monitor);
  for (const io::DicomFrame& frame : reference.stack.frames) folder.protect(frame.file);
  stage(folder, monitor, reference);
  folder.publish();
}

}  // namespace

Image accumulate(const Device& device, const std::vector<Image>& doses, const std::vector<Chain>& transforms,
                 const std::vector<double>& weights, const std::optional<Geometry>& like) {
  Context& context = *Context::of(device);
  return context.call("accumulating", [&] {
    Monitor monitor;
    context.watch(monitor);
    io::CommonDimensions dimensions;
    std::vector<engine::NamedVolume> volumes;
    for (const Image& dose : doses) {
      const std::string role = fmt::format("doses[{}]", volumes.size());
      dimensions.add(role, dimensions_of(dose));
      volumes.push_back({volume_of(role, dose), name_of(dose, role)});
    }
    const auto chain = [&](std::size_t phase) {
      return chain_of(fmt::format("fields[{}]", phase), transforms[phase], dimensions);
    };
    const HostVolume sum = engine::accumulate(*context.device(), monitor, volumes, {transforms.size(), chain, weights},
                                              like_of(like, dimensions));
    return image_of(io::with_dimensions(io::stored(sum), dimensions.count()));
  });
}

std::vector<Structure> read_structures(const std::filesystem::path& path, const Geometry& like,
                                       const StructureOptions& options) {
  Monitor monitor = monitor_for(options.on_warning);
  const engine::RasterisedStructures found = engine::read_structures(
      path, checked(engine::StructureChoice{options.names, options.thickness}), grid_of("like", like), {}, monitor);
  std::vector<Structure> structures;
  structures.reserve(found.names.size());
  for (std::size_t i = 0; i < found.names.size(); ++i)
    structures.push_back(
        {found.names[i], image_of(io::stored(engine::mask_of(found.voxels[i], found.grid, 1), Element::uint8))});
  return structures;
}

void write_dicom(const Image& image, const std::string& kind, const std::filesystem::path& folder,
                 const DicomOptions& options) {
  const std::vector image_kinds(io::dicom_kind_names.begin(), io::dicom_kind_names.end() - 1);
  const auto chosen = static_cast<io::DicomKind>(require_choice("kind", kind, image_kinds));
  const HostVolume volume = volume_of("image", image);
  write_series(chosen, folder, options,
               [&](io::ResultFolder& staged, Monitor& monitor, const io::DicomReference& reference) {
                 if (!image.name.empty()) staged.protect(image.name);
                 with_error_context(name_of(image, "image"), [&] {
                   io::write_dicom_image(staged, monitor, volume, chosen, reference, options.description);
                 });
               });
}

void write_dicom(const std::vector<Structure>& structures, const std::filesystem::path& folder,
                 const DicomOptions& options) {
  write_series(
      io::DicomKind::structures, folder, options,
      [&](io::ResultFolder& staged, Monitor& monitor, const io::DicomReference& reference) {
        std::vector<engine::Structure> traced;
        traced.reserve(structures.size());
        for (const auto& [name, mask] : structures)
          traced.push_back(
              {name, engine::trace_in(reference, {engine::as_one_label(volume_of(name, mask), 1), name}, monitor)[1]});
        io::write_dicom_structures(staged, traced, reference, options.description);
      });
}

}  // namespace fieldwalk::v1::image
