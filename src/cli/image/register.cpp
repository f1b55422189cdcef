#include "cli/image/commands.h"
#include "cli/image/measures.h"
#include "cli/image/overlays.h"
#include "cli/image/registration_record.h"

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

}  // namespace

void run_register(const Options& options, const RegisterArguments& arguments) {
  io::ResultFolder folder(options.output, registration_files, options.overwrite);

  for (const io::Path& input : arguments.inputs()) folder.protect(input);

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
    warn_of_doubts(job.monitor(), phase.name, result);

    job.write([&] {
      const std::string suffix = (phases.size() > 1 ? fmt::format("_{:02}.", records.size()) : ".") + arguments.format;
      write_registration(folder, suffix, result);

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
