#include "cli/image/commands.h"
#include "cli/image/overlays.h"
#include "cli/job.h"
#include "io/image/image_file.h"

namespace fieldwalk::cli {
namespace {

image::Scan read_scan(const io::Path& image, const io::Path& mask) {
  return {io::read_volume(image), io::read_volume(mask), mask.string()};
}

Json describe(const RegisterArguments& arguments, const image::Settings& settings) {
  return {{"fixed", arguments.fixed},
          {"moving", arguments.moving},
          {"fixed_mask", arguments.fixed_mask},
          {"moving_mask", arguments.moving_mask},
          {"method", arguments.method},
          {"stop_after", arguments.stop_after.empty() ? Json() : Json(arguments.stop_after)},
          {"format", arguments.format},
          {"surface_scales", settings.surface_scales},
          {"spline_pairs", settings.spline_pairs},
          {"levels", settings.demons.levels},
          {"most_iterations", settings.demons.most_iterations},
          {"alpha", settings.demons.alpha}};
}

}  // namespace

void run_register(const Options& options, const RegisterArguments& arguments) {
  io::ResultFolder folder(options.output, R"((field|inverse|warped|jacobian)\.(nii\.gz|nii|mha|nrrd))",
                          options.overwrite);
  for (const io::Path& input : {arguments.fixed, arguments.moving, arguments.fixed_mask, arguments.moving_mask})
    folder.protect(input);
  image::Settings settings;
  if (!arguments.stop_after.empty())
    settings.last_stage = arguments.stop_after == "affine" ? image::Stage::affine : image::Stage::surface;

  Job job(options);
  const image::Scan fixed = job.read([&] { return read_scan(arguments.fixed, arguments.fixed_mask); });
  const image::Scan moving = job.read([&] { return read_scan(arguments.moving, arguments.moving_mask); });
  const image::Registration result =
      job.compute([&] { return image::register_lungs(job.device(), job.monitor(), fixed, moving, settings); });
  job.write([&] {
    const auto write = [&](const std::string& name, const auto& values) {
      io::write_image(folder.stage(name + '.' + arguments.format), io::stored(values));
    };
    write("field", result.field);
    write("inverse", result.inverse);
    write("warped", result.warped);
    write("jacobian", result.jacobian);
  });
  job.settings = describe(arguments, settings);
  job.results = {{"dice_before", result.dice_before},
                 {"dice_after", result.dice_after},
                 {"jacobian_min", result.least_jacobian},
                 {"jacobian_max", result.greatest_jacobian}};
  job.finish(folder, job.write([&] { return registration_page(fixed, moving, result); }));
}

}  // namespace fieldwalk::cli
