// The commands of `fieldwalk image` other than `register`, and its demo.
#include "cli/image/commands.h"

#include "cli/job.h"
#include "image/io/points.h"
#include "image/lung/segmentation.h"
#include "image/report/pages.h"
#include "image/report/summary.h"
#include "image/transform/spline.h"
#include "io/mesh/stl.h"
#include "synthetic/image/phantom.h"

namespace fieldwalk::cli {
namespace {

Job job_for_image(const Options& options) {
  io::check_image_name(options.output);
  io::check_destination(options.output, options.overwrite);
  return Job(options);
}

}  // namespace

void run_tps(const Options& options, const TpsArguments& arguments) {
  Job job = job_for_image(options);
  job.allow_stops_within_kernels();
  io::CommonDimensions dimensions;
  const Grid grid = io::read_grid(arguments.like, job.monitor(), dimensions);
  std::optional<Grid> moving_grid;
  if (!arguments.moving_like.empty()) moving_grid = io::read_grid(arguments.moving_like, job.monitor(), dimensions);
  const auto landmarks = io::read_landmarks(arguments.fixed_points, arguments.moving_points, job.monitor(), grid,
                                            moving_grid, dimensions.count());
  const auto spline = with_error_context(
      fmt::format("{} and {}", arguments.fixed_points.string(), arguments.moving_points.string()), [&] {
        return image::ThinPlateSpline::fit(job.device(), job.monitor(), landmarks.first.positions,
                                           landmarks.second.positions, arguments.smoothing);
      });
  job.finish([&](const io::Path& path) {
    io::write_image(path, download(spline.displacements(job.device(), grid)), dimensions.count());
  });
}

void run_warp(const Options& options, const WarpArguments& arguments) {
  Job job = job_for_image(options);
  image::validate(arguments.settings, job.device());
  io::CommonDimensions dimensions;
  const io::StoredImage moving = io::read_image(arguments.image, job.monitor(), dimensions);
  const Field field =
      image::read_warp(job.device(), job.monitor(), arguments.field, arguments.like, moving.grid, dimensions);
  job.finish(
      [&](const io::Path& path) { io::write_image(path, image::warp_stored(moving, field, arguments.settings)); });
}

void run_points(const Options& options, const PointsArguments& arguments) {
  io::check_points_name(options.output);
  io::check_destination(options.output, options.overwrite);
  Job job(options);
  io::CommonDimensions dimensions;
  const Field field = upload(job.device(), io::read_field(arguments.field, job.monitor(), dimensions));
  const io::PointSet given = io::read_points(arguments.points, job.monitor(), field.grid, dimensions.count());
  const image::MovedPoints moved =
      image::transform_points(job.monitor(), {given.positions, arguments.points.string()}, field);
  job.finish([&](const io::Path& path) {
    io::write_points(path, {.positions = moved.positions, .labels = given.labels, .dimensions = given.dimensions},
                     moved.was_outside);
  });
}

void run_evaluate(const Options& options, const image::EvaluationFiles& files) {
  io::ResultFolder folder(options.output, image::evaluation_file_names, options.overwrite);
  for (const io::Path& input : {files.points.fixed, files.points.moving}) folder.protect(input);
  Job job(options);
  const image::EvaluationInput input = job.read([&] { return image::read_evaluation(files, job.monitor()); });
  const image::Evaluation result =
      job.compute([&] { return image::evaluate(job.device(), job.monitor(), input.data); });
  job.settings = settings_json(files);
  job.results = image::results_json(result);
  job.finish(folder, job.write([&] {
    image::write_evaluation(folder, input, result);
    return image::evaluation_page(input.data.field, result);
  }));
}

void run_mask(const Options& options, const io::ImageSource& scan) {
  Job job = job_for_image(options);
  const Volume volume = upload(job.device(), io::read_volume(scan, job.monitor()));
  const HostVolume mask =
      with_error_context(scan.path.string(), [&] { return download(image::segment_lungs(volume)); });
  job.finish([&](const io::Path& path) { io::write_image(path, io::stored(mask, io::Element::uint8)); });
}

void run_convert(const Options& options, const io::ImageSource& image) {
  Job job = job_for_image(options);
  const io::StoredImage stored = io::read_image(image, job.monitor(), {});
  job.finish([&](const io::Path& path) { io::write_image(path, stored); });
}

void run_surface(const Options& options, const io::Path& mask) {
  if (!io::has_suffix(options.output, ".stl"))
    throw InputError("{}: a mesh's name must end in .stl", options.output.string());
  io::check_destination(options.output, options.overwrite);
  Job job(options);
  const HostVolume volume = io::read_volume(mask, job.monitor());
  const HostMesh mesh = with_error_context(
      mask.string(), [&] { return download(image::mask_surface(image::binary_mask(job.device(), volume))); });
  // Slicer takes the frame from these words.
  job.finish([&](const io::Path& path) { io::write_stl(path, mesh, "fieldwalk SPACE=LPS"); });
}

std::vector<std::string> make_image_demo(const io::Path& folder) {
  const image::Phantom phantom = image::lung_phantom(160, {.changes_density = true});
  const auto write = [&](const char* name, const HostVolume& volume) {
    io::write_image(folder / name, io::stored(volume, io::Element::int16));
    return (folder / name).string();
  };
  return {"image", "register", write("fixed.nii.gz", phantom.fixed), write("moving.nii.gz", phantom.moving)};
}

}  // namespace fieldwalk::cli
