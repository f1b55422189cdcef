#include "image/stage/surface_stages.h"

#include "grid/field.h"
#include "image/features/icp.h"
#include "image/features/keypoints.h"
#include "image/transform/spline.h"

namespace fieldwalk::image {
namespace {

/// How many of the surface's correspondences a spline takes: alone, and where keypoints also hold it.
constexpr Index surface_only_pairs = 1000;
constexpr Index surface_pairs_with_keypoints = 400;

const char* side_of_body(Vec3d direction) {
  const Vec3d size = fabs(direction);
  if (size.z >= max(size.x, size.y)) return direction.z > 0 ? "head" : "feet";
  if (size.y >= size.x) return direction.y > 0 ? "back" : "front";
  return direction.x > 0 ? "left" : "right";
}

void require_before(bool has_run, const char* stage) {
  if (!has_run) throw InputError("the list of stages lacks {} before a stage that needs it", stage);
}

Buffer<Vec3d> match_pair(const StageContext& context, const ScanPair& pair, Buffer<Vec3d> start,
                         std::span<const double> scales) {
  return context.timed("surface_registration", [&] {
    return non_rigid_icp(pair.fixed.surface, pair.moving.surface, std::move(start), scales);
  });
}

/// The spline through the correspondences, smoothed as little as keeps it clear of folding.
Field spline_field(const StageContext& context, const Surface& surface, const Correspondences& matches,
                   Index surface_pairs, const Grid& grid, bool is_guess) {
  require_before(matches.of_surface.size() > 0, "surface matching");
  return context.timed("tps", [&] {
    HostArray<Vec3d> from = matches.keypoints;
    HostArray<Vec3d> to = matches.of_keypoints;
    const HostArray<CutFace> cuts = surface.cuts.download();
    const HostArray<Vec3d> samples = subsample(surface.samples, surface_pairs).download();
    const HostArray<Vec3d> targets = subsample(matches.of_surface, surface_pairs).download();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (is_cut_off(cuts.data(), surface.cut_count(), samples[i])) continue;
      from.push_back(samples[i]);
      to.push_back(targets[i]);
    }
    // Keypoints match only to the nearest voxel, so their spline must not pass through them.
    for (double smoothing = matches.keypoints.empty() ? 1 : 100;; smoothing *= 8) {
      Field field = ThinPlateSpline::fit(context.device, context.monitor, from, to, smoothing)
                        .displacements(context.device, grid);
      if (min_jacobian(field) > 0.05 || smoothing > 1e6) return field;
      if (!is_guess)
        context.monitor.warn(
            "the spline nearly folded, so it was smoothed; check that the masks show the same anatomy");
    }
  });
}

class SurfaceExtractionStage final : public Stage {
 public:
  explicit SurfaceExtractionStage(std::string organ) : organ_(std::move(organ)) {}

  void prepare_scan(const StageContext& context, const Scan& given, PreparedScan& scan) const override {
    if (!scan.has_mask()) throw InputError("it has no mask, which is needed to match surfaces");
    scan.surface = context.timed("surfaces", [&] { return sample_surface(mask_surface(scan.mask), scan.mask.grid); });
    for (const CutFace& cut : scan.surface.cuts.download()) {
      context.monitor.warn(
          fmt::format("{}: the {} is cut off by the field of view, on a face towards the {} that holds {:.1f} % of "
                      "its surface; that face is not matched",
                      given.name, organ_, side_of_body(cut.outward), 100 * cut.fraction));
    }
  }

 private:
  std::string organ_;
};

class StageOnSurfaces : public Stage {
 public:
  void prepare_scan(const StageContext& /*context*/, const Scan& /*given*/, PreparedScan& scan) const override {
    require_before(scan.has_surface(), "surface extraction");
  }
};

class AffineIcpStage final : public StageOnSurfaces {
 public:
  void run(const StageContext& context, const ScanPair& pair, Estimate& estimate) const override {
    estimate.set(
        context.timed("icp", [&] { return affine_icp(pair.fixed.surface, pair.moving.surface, estimate.affine()); }));
  }
};

class SurfaceMatchingStage final : public StageOnSurfaces {
 public:
  void run(const StageContext& context, const ScanPair& pair, Estimate& estimate) const override {
    estimate.matches.of_surface =
        match_pair(context, pair, estimate.transform().map(pair.fixed.surface.samples), surface_scales);
  }
};

class KeypointStage final : public StageOnSurfaces {
 public:
  bool uses_intensities() const override { return true; }

  void prepare_fixed(const StageContext& context, Pyramid& fixed) override {
    // Very large voxels show too few vessels to match.
    if (fixed.scan().image.grid.voxel_volume() > 100) return;
    const Level& level = *fixed.level(context, normalised_ssd_metric(), vessel_resolution);
    nodes_ = level.nodes;
    Keypoints keypoints = context.timed("keypoints", [&] { return Keypoints(level); });
    // Too few cannot outvote a false match.
    if (keypoints.positions().size() >= 30) keypoints_ = std::make_unique<Keypoints>(std::move(keypoints));
  }

  void run(const StageContext& context, const ScanPair& pair, Estimate& estimate) const override {
    if (!keypoints_) return;
    const Surface& surface = pair.fixed.surface;
    const Field by_surfaces =
        spline_field(context, surface, estimate.matches, surface_pairs_with_keypoints, nodes_, true);
    const Buffer<Vec3> shifts = context.timed("keypoints", [&] {
      return keypoints_->match(
          pair.pyramid.against(context, normalised_ssd_metric(), vessel_resolution, pair.moving, translation({}))
              .moving,
          by_surfaces);
    });
    const auto partners_of = [&](const Buffer<Vec3d>& points, int k) {
      return move_points(by_surfaces, keypoints_->follow(points, shifts, k));
    };
    // Closest points cannot see a lung slide along its wall. So the surface first goes as the keypoints near it do.
    estimate.matches = {match_pair(context, pair, partners_of(surface.samples, 6), std::span(surface_scales).last(1)),
                        keypoints_->positions().download(), partners_of(keypoints_->positions(), 1).download()};
  }

 private:
  Grid nodes_;
  std::unique_ptr<Keypoints> keypoints_;
};

class SplineStage final : public StageOnSurfaces {
 public:
  explicit SplineStage(bool is_guess) : is_guess_(is_guess) {}

  void run(const StageContext& context, const ScanPair& pair, Estimate& estimate) const override {
    const Correspondences matches = std::exchange(estimate.matches, {});
    const Index surface_pairs = matches.keypoints.empty() ? surface_only_pairs : surface_pairs_with_keypoints;
    const Grid& grid = pair.fixed.image.grid;
    estimate.set(spline_field(context, pair.fixed.surface, matches, surface_pairs,
                              is_guess_ ? grid.coarsened(vessel_resolution.nodes) : grid, is_guess_));
  }

 private:
  bool is_guess_;
};

}  // namespace

std::unique_ptr<Stage> surface_extraction_stage(std::string organ) {
  return std::make_unique<SurfaceExtractionStage>(std::move(organ));
}
std::unique_ptr<Stage> affine_icp_stage() { return std::make_unique<AffineIcpStage>(); }
std::unique_ptr<Stage> surface_matching_stage() { return std::make_unique<SurfaceMatchingStage>(); }
std::unique_ptr<Stage> keypoint_stage() { return std::make_unique<KeypointStage>(); }
std::unique_ptr<Stage> spline_stage(bool is_guess) { return std::make_unique<SplineStage>(is_guess); }

}  // namespace fieldwalk::image
