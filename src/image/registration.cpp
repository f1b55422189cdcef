#include "image/registration.h"

#include "compute/algorithms.h"
#include "compute/stage.h"
#include "grid/field.h"
#include "grid/sample.shared.h"
#include "grid/warp.h"
#include "image/icp.h"
#include "image/spline.h"
#include "image/surface_match.h"
#include "image/window.h"
#include "spatial/morton.h"
#include "spatial/search.h"

namespace fieldwalk::image {
namespace {

struct Lung {
  Volume image, mask;
  Surface surface;
};

Lung prepare(Device& device, const Scan& scan) {
  Lung lung{upload(device, scan.image), blaming(scan.mask_name, [&] { return binary_mask(device, scan.mask); })};
  lung.surface = sample_surface(mask_surface(lung.mask));
  return lung;
}

double least_jacobian(const Field& field) { return reduce(jacobian(field).values, Reduction::min); }

/// The spline through the matched surfaces, smoothed as little as keeps it well clear of folding.
Field spline_field(Monitor& monitor, const Lung& fixed, const Buffer<Vec3d>& matched, Index pairs) {
  Device& device = matched.device();
  const HostArray<Vec3d> from = thin_out(fixed.surface.samples, pairs).download();
  const HostArray<Vec3d> to = thin_out(matched, pairs).download();
  for (double smoothing = 1;; smoothing *= 8) {
    Field field = ThinPlateSpline::fit(device, monitor, from, to, smoothing).evaluate(device, fixed.image.grid);
    if (least_jacobian(field) > 0.05 || smoothing > 1e6) return field;
    monitor.warn(
        "the spline through the surfaces nearly folded, so it was smoothed; check that the masks show the same "
        "anatomy");
  }
}

/// The part of the fixed grid that holds the lungs, and a margin in which the velocity can settle.
Grid grid_around(const Lung& lung) {
  const Grid& grid = lung.image.grid;
  const Box box = bounding_box(map_points(grid.to_index(), lung.surface.vertices));
  const Vec3d margin = 15.0 / grid.spacing();
  const Int3 first = nearest_voxel(grid.size, to_vec3(box.low - margin));
  return grid.window(first, nearest_voxel(grid.size, to_vec3(box.high + margin)) - first + 1);
}

/// Where the two scans' lungs both have values, each about its own median.
std::pair<Window, Window> shared_windows(const Window& fixed, const Window& moving) {
  const double low = max(fixed.low, moving.low);
  const double high = min(fixed.high, moving.high);
  return {{fixed.level, low, high}, {moving.level, low, high}};
}

/// The flow of the velocity and then the coarse field. Each keeps from folding, but their samples together might not.
Field concatenate(Monitor& monitor, Field velocity, const Field& coarse) {
  constexpr float damping = 0.8f;
  for (int attempt = 0;; ++attempt) {
    Field field = compose(resample(exponentiate(velocity), coarse.grid), coarse);
    if (least_jacobian(field) > 0.01 || attempt == 20) {
      if (attempt > 0)
        monitor.warn(fmt::format("the refinement was scaled by {:.2f}, so that the field does not fold",
                                 std::pow(damping, attempt)));
      return field;
    }
    scale(velocity, damping);
  }
}

Registration results_of(const Lung& fixed, const Lung& moving, const Field& field) {
  const Volume determinants = jacobian(field);
  const auto outside = static_cast<float>(reduce(moving.image.values, Reduction::min));
  const Field none = zero_field(field.values.device(), field.grid);
  const Volume fixed_mask = warp(fixed.mask, none, 0);
  return {download(field),
          download(invert(field, moving.image.grid)),
          download(warp(moving.image, field, outside)),
          download(determinants),
          overlap(fixed_mask, warp(moving.mask, none, 0)),
          overlap(fixed_mask, warp(moving.mask, field, 0)),
          reduce(determinants.values, Reduction::min),
          reduce(determinants.values, Reduction::max)};
}

}  // namespace

Registration register_lungs(Device& device, Monitor& monitor, const Scan& fixed_scan, const Scan& moving_scan,
                            const Settings& settings) {
  const auto stage = [&](const char* name, const auto& work) {
    monitor.progress(name, 0);
    return timed_stage(device, monitor, name, work);
  };
  const Lung fixed = stage("surfaces", [&] { return prepare(device, fixed_scan); });
  const Lung moving = stage("surfaces", [&] { return prepare(device, moving_scan); });
  const Affine affine = stage("icp", [&] { return align_by_icp(fixed.surface, moving.surface); });

  Field field;
  if (settings.last_stage == Stage::affine) {
    field = ThinPlateSpline::of(affine).evaluate(device, fixed.image.grid);
  } else {
    const Buffer<Vec3d> matched = stage("surface_registration", [&] {
      return match_surfaces(fixed.surface, moving.surface, affine, settings.surface_scales);
    });
    field = stage("tps", [&] { return spline_field(monitor, fixed, matched, settings.spline_pairs); });
  }

  if (settings.last_stage == Stage::intensity) {
    const Grid grid = grid_around(fixed);
    const std::pair<Window, Window> windows =
        shared_windows(blaming(fixed_scan.mask_name, [&] { return window_of(fixed.image, fixed.mask); }),
                       blaming(moving_scan.mask_name, [&] { return window_of(moving.image, moving.mask); }));
    const Volume warped =
        stage("warp", [&] { return warp(windowed(moving.image, windows.second), resample(field, grid)); });
    Field velocity = stage("diffeomorphic", [&] {
      return demons_velocity(monitor, resample(windowed(fixed.image, windows.first), grid), warped,
                             resample(fixed.mask, grid), settings.demons);
    });
    field = stage("concatenation", [&] { return concatenate(monitor, std::move(velocity), field); });
  }

  Registration registration = stage("results", [&] { return results_of(fixed, moving, field); });
  if (registration.least_jacobian <= 0) monitor.warn("the field folds: see where the Jacobian is not positive");
  return registration;
}

}  // namespace fieldwalk::image
