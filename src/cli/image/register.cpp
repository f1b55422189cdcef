#include "cli/image/commands.h"
#include "cli/image/measures.h"
#include "cli/image/overlays.h"
#include "io/image/affine_file.h"

namespace fieldwalk::cli {
namespace {

std::string name_of(const io::Path& image, const io::Path& mask) { return (mask.empty() ? image : mask).string(); }

image::Scan read_fixed(const RegisterArguments& arguments) {
  image::Scan scan{io::read_volume(arguments.fixed), {}, name_of(arguments.fixed.path, arguments.fixed_mask)};
  if (!arguments.fixed_mask.empty()) scan.mask = io::read_volume(arguments.fixed_mask);
  return scan;
}

/// The moving scans as they are stored, which is often half the size of floats.
struct Phase {
  io::StoredImage image;
  std::optional<io::StoredImage> mask;
  std::string name;

  image::Scan scan() const {
    return {io::to_volume(image), mask ? std::optional(io::to_volume(*mask)) : std::nullopt, name};
  }
};

std::vector<Phase> read_phases(const RegisterArguments& arguments) {
  for (const auto& [option, count] : {std::pair{"--moving-mask", arguments.moving_masks.size()},
                                      {"--moving-series", arguments.moving_series.size()}}) {
    if (count != 0 && count != arguments.moving.size())
      throw InputError("there are {} moving scans, so give {} as often, or not at all", arguments.moving.size(),
                       option);
  }
  std::vector<Phase> phases;
  for (std::size_t i = 0; i < arguments.moving.size(); ++i) {
    const io::Path mask = arguments.moving_masks.empty() ? "" : arguments.moving_masks[i];
    std::vector<io::StoredImage> images =
        io::read_images({arguments.moving[i], arguments.moving_series.empty() ? "" : arguments.moving_series[i]});
    std::vector<io::StoredImage> masks = mask.empty() ? std::vector<io::StoredImage>{} : io::read_images(mask);
    if (!mask.empty() && masks.size() != images.size())
      throw InputError("{}: has {} volumes, but its scan has {}", mask.string(), masks.size(), images.size());
    for (std::size_t volume = 0; volume < images.size(); ++volume) {
      phases.push_back(
          {std::move(images[volume]),
           {},
           name_of(arguments.moving[i], mask) + (images.size() > 1 ? fmt::format(", volume {}", volume) : "")});
      if (!mask.empty()) phases.back().mask = std::move(masks[volume]);
    }
  }
  return phases;
}

image::Settings settings_of(const RegisterArguments& arguments) {
  image::Settings settings{.method = arguments.method == "demons" ? image::Method::demons : image::Method::accurate,
                           .smoothness = arguments.smoothness};
  if (!arguments.stop_after.empty())
    settings.last_stage = arguments.stop_after == "affine" ? image::Stage::affine : image::Stage::surface;
  if (io::has_suffix(arguments.initial, ".txt") || io::has_suffix(arguments.initial, ".tfm")) {
    settings.start = io::read_affine(arguments.initial);
  } else if (!arguments.initial.empty()) {
    if (!arguments.stop_after.empty())
      throw InputError("a field for --initial replaces the stages that --stop-after would run");
    settings.start = io::read_field(arguments.initial);
  }
  return settings;
}

template <class T>
Json one_or_many(const std::vector<T>& values) {
  if (values.empty()) return {};
  return values.size() == 1 ? Json(values[0]) : Json(values);
}

Json describe(const RegisterArguments& arguments) {
  return {{"fixed", arguments.fixed.path},
          {"moving", one_or_many(arguments.moving)},
          {"fixed_mask", unless_empty(arguments.fixed_mask)},
          {"moving_mask", one_or_many(arguments.moving_masks)},
          {"fixed_series", unless_empty(arguments.fixed.series)},
          {"moving_series", one_or_many(arguments.moving_series)},
          {"method", arguments.method},
          {"smoothness", arguments.smoothness},
          {"initial", unless_empty(arguments.initial)},
          {"stop_after", unless_empty(arguments.stop_after)},
          {"format", arguments.format},
          {"surface_scales", image::Settings{}.surface_scales}};
}

Json describe(const image::Registration& result) {
  Json record{{"looks_bad", !result.doubts.empty()}, {"local_correlation", or_null(result.correlation)}};
  record.update(cli::describe(result.overlap));
  record.update(cli::describe(result.deformation));
  return record;
}

}  // namespace

void run_register(const Options& options, const RegisterArguments& arguments) {
  io::ResultFolder folder(options.output, R"((field|inverse|warped|jacobian)(_\d+)?\.(nii\.gz|nii|mha|nrrd))",
                          options.overwrite);
  for (const auto& inputs :
       {{arguments.fixed.path, arguments.fixed_mask, arguments.initial}, arguments.moving, arguments.moving_masks}) {
    for (const io::Path& input : inputs) folder.protect(input);
  }
  Job job(options);
  image::Settings settings = job.read([&] { return settings_of(arguments); });
  image::Scan fixed = job.read([&] { return read_fixed(arguments); });
  const std::vector<Phase> phases = job.read([&] { return read_phases(arguments); });
  const image::Registrar registrar =
      job.compute([&] { return image::Registrar(job.device(), job.monitor(), fixed, std::move(settings)); });
  if (!fixed.mask) fixed.mask = registrar.fixed_mask();

  report::Page page("Lung registration");
  std::vector<Json> records;
  for (const Phase& phase : phases) {
    const image::Scan moving = job.read([&] { return phase.scan(); });
    const image::Registration result = job.compute([&] { return registrar(moving); });
    for (const std::string& doubt : result.doubts)
      job.monitor().warn(fmt::format("the registration of {} looks bad: {}", phase.name, doubt));
    job.write([&] {
      const std::string suffix = (phases.size() > 1 ? fmt::format("_{:02}.", records.size()) : ".") + arguments.format;
      io::write_image(folder.stage("field" + suffix), result.field);
      io::write_image(folder.stage("inverse" + suffix), result.inverse);
      io::write_image(folder.stage("warped" + suffix), result.warped);
      io::write_image(folder.stage("jacobian" + suffix), result.jacobian);
      if (phases.size() > 1) page.heading(fmt::format("Phase {:02}: {}", records.size(), phase.name));
      add_registration(page, fixed.image, *fixed.mask, moving.image, result, phases.size() > 1);
    });
    records.push_back(describe(result));
  }
  job.settings = describe(arguments);
  job.results = records.size() == 1 ? records[0] : Json{{"phases", records}};
  job.finish(folder, page);
}

}  // namespace fieldwalk::cli
