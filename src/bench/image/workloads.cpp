// The benchmarks of `image`: a thin-plate spline at every voxel, and whole registrations of a phantom.
#include "bench/workloads.h"

#include "compute/random.h"
#include "grid/sample.shared.h"
#include "image/transform/spline.h"
#include "image/workflow/registration.h"
#include "synthetic/image/phantom.h"

namespace fieldwalk::bench {

void tps(Bench& bench) {
  const Grid grid =
      Grid{{1, 1, 1}, {diagonal({320, 320, 320}), {}}}.resized(shrunk_size({256, 256, 256}, bench.shrink));
  RandomStream random(1);
  std::vector<Vec3d> from(2048);
  for (Vec3d& point : from) point = (random.in_unit_cube() - 0.5) * 300.0;
  std::vector<Vec3d> to = from;
  for (Vec3d& point : to) point += image::Breath{}.motion(point);
  const auto spline = image::ThinPlateSpline::fit(bench.device, bench.monitor, from, to, 0);

  Field field;
  const double seconds = median_seconds(bench.device, [&] { field = spline.displacements(bench.device, grid); });
  const HostArray<float> values = field.values.download();
  const double error = worst_error(grid.voxels(), 5000, [&](Index i) {
    return length(to_vec3d(load_vector(values.data(), grid.size, grid.voxel(i))) -
                  spline.at(grid.position(grid.voxel(i))));
  });
  bench.report({"tps",
                fmt::format("{}^3 voxels by {} landmarks", grid.size.x, from.size()),
                static_cast<double>(grid.voxels() * std::ssize(from)),
                "pairs",
                seconds,
                {"worst error against doubles, in mm", error, 0.01}});
}

namespace {

void time_registration(Bench& bench, const std::string& name, const image::Phantom& phantom,
                       const image::Settings& settings) {
  const bool has_masks = settings.preset != "general";
  const image::Scan fixed = has_masks ? phantom.fixed_scan() : image::Scan{phantom.fixed};
  const image::Scan moving = has_masks ? phantom.moving_scan() : image::Scan{phantom.moving};
  const Grid& grid = fixed.image.grid;
  image::Registration result{};
  const double seconds = median_seconds(
      bench.device, [&] { result = image::Registrar(bench.device, bench.monitor, fixed, settings)(moving); });
  bench.report(
      {name,
       fmt::format("a phantom of {}^3 voxels with {} mm of motion, host to host", grid.size.x, phantom.breath.depth),
       static_cast<double>(grid.voxels()),
       "voxels",
       seconds,
       {"mean error in the lungs, in voxels", phantom.error_of(result.field) / grid.spacing().x, 1}});
}

image::Phantom phantom_for(const Bench& bench, const image::Breath& breath) {
  return image::lung_phantom(static_cast<int>(256 / bench.shrink), breath);
}

}  // namespace

void registration(Bench& bench) {
  time_registration(bench, "register", phantom_for(bench, {.changes_density = true}), {});
  time_registration(bench, "register-deep", phantom_for(bench, {.depth = 40, .changes_density = true, .noise = 40}),
                    {});
  time_registration(bench, "demons", phantom_for(bench, {}), {.method = "demons"});
}

void general_registration(Bench& bench) {
  const image::Phantom phantom = phantom_for(bench, {.depth = 12, .slides = false});
  for (const char* metric : {"lncc", "mind", "mi", "ssd"})
    time_registration(bench, fmt::format("general-{}", metric), phantom, {.preset = "general", .metric = metric});
}

}  // namespace fieldwalk::bench
