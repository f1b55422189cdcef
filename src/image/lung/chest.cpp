#include "image/lung/chest.h"

#include "base/box.h"
#include "grid/field.h"
#include "grid/smooth.h"
#include "grid/warp.h"
#include "image/general/start.h"
#include "image/lung/lung.kernel.h"
#include "image/stage/intensity_stage.h"

namespace fieldwalk::image {
namespace {

/// The body has few details finer than this, in mm.
constexpr double body_spacing = 2.4;

/// Two or more levels that halve from about `coarsest` to `finest`, or to the scan's own voxels.
Schedule halving_levels(const Grid& grid, double coarsest, Resolution finest) {
  const Vec3d steps = grid.spacing();
  const double own = max(finest.voxels, smallest_component(steps));
  Schedule levels{{own, max(finest.nodes, 2 * own)}};
  while (levels.size() < 2 || levels.front().voxels < coarsest / 1.4) {
    const double voxels = 2 * levels.front().voxels;
    levels.insert(levels.begin(), {voxels, 2.5 * voxels});
  }
  return levels;
}

/// The whole of a scan, with the window that soft tissue and bone need.
PreparedScan whole_chest(const StageContext& context, const PreparedScan& scan) {
  return context.timed("body", [&] {
    PreparedScan chest{.surface = {.cuts = scan.surface.cuts.clone()}};
    apply_percentile_window(chest, scan.image, body_spacing);
    return chest;
  });
}

/// Where the lungs' apex goes under a map, since that moves little against the spine.
Affine shift_of_apex(const Surface& lungs, const Affine& map) {
  const Box box = Box::around(lungs.samples.download());
  const Vec3d apex{box.centre().x, box.high.y - box.sides().y / 3, box.high.z};
  return translation(apply(map, apex) - apex);
}

void blend(Field& field, const Field& other, const Volume& weight, double none, double all) {
  launch(field.values.device(), mix_fields, field.grid.size, field.grid.size, static_cast<float>(none),
         static_cast<float>(all), weight.values.whole(), other.values.whole(), field.values.bring_to_device());
}

/// `first`, but for where `second` matches the scans clearly better.
DenseTransform better_of(const Metric& metric, const LevelPair& level, const Transform& first,
                         const Transform& second) {
  Device& device = level.fixed->device();
  const Grid& nodes = level.fixed->nodes;
  const auto costs = [&](const Transform& transform) {
    const Field field = transform.displacements(device, level.fixed->grid());
    return metric.linearise(*level.fixed, [&](std::size_t channel) { return warp(level.moving[channel], field, NAN); });
  };
  Volume advantages = unset_volume(device, nodes);
  launch(device, cost_advantages, nodes.voxels(), costs(first), costs(second), advantages.values.bring_to_device());
  Field field = first.displacements(device, nodes);
  constexpr double margin = 0.05;
  blend(field, second.displacements(device, nodes), smooth(advantages, {1, 1, 1}), margin, 2 * margin);
  return DenseTransform(std::move(field));
}

/// The lattice of `nodes`, over all of `grid`, which has the same axes.
Grid extended_over(const Grid& nodes, const Grid& grid) {
  const Affine to_index = nodes.to_index() * grid.to_world;
  const auto rounded = [](Vec3d index) {
    return ints3(static_cast<int>(floor(index.x)), static_cast<int>(floor(index.y)), static_cast<int>(floor(index.z)));
  };
  const Int3 first = rounded(apply(to_index, {}));
  return nodes.window(first, rounded(apply(to_index, to_vec3d(grid.size - 1))) - first + 2);
}

/// The lungs' field within them, and the body's from a few millimetres beyond.
Field joined_at_pleura(const DenseTransform& lungs, const Transform& body, const PreparedScan& fixed) {
  Device& device = fixed.mask.values.device();
  const Grid nodes = extended_over(lungs.field.grid, fixed.image.grid);
  Field field = body.displacements(device, nodes);
  blend(field, lungs.displacements(device, nodes), smooth(shrink(fixed.mask, nodes), 3.0 / nodes.spacing()), 0.02,
        0.25);
  // Where the lungs slide far round a bend, that layer must be thicker.
  unfold(field, min_corner_jacobian, 500);
  return field;
}

/// A part of the fixed chest, with its own pyramid.
struct ChestPart {
  PreparedScan scan;
  Pyramid pyramid{scan};

  void take(const PreparedScan& chest, Volume mask) {
    scan.mask = std::move(mask);
    scan.surface.cuts = chest.surface.cuts.clone();
    scan.window = chest.window;
    scan.windowed = copy_of(chest.windowed);
    scan.padding = copy_of(chest.padding);
  }
};

/// The bones and what lies around them, but not the pleura, which slides. A scan that shows none gets all of `body`.
Volume around_bones(const Volume& chest, const Volume& body) {
  const std::optional<double> water = water_level_of_ct(chest);
  if (!water) return copy_of(body);
  const Vec3d sigma = 4.0 / chest.grid.spacing();
  Volume near = threshold(smooth(threshold(chest, *water + 200, 0, 1), sigma), 0.05, 0, 1);
  const Volume clear_of_lungs = threshold(smooth(body, sigma), 0.9, 0, 1);
  in_tiles({near.grid}, {reading(clear_of_lungs), updating(near)}, [](const Tile& /*tile*/, auto& from, auto& to) {
    launch(to.device(), intersect_masks, to.size(), from, to);
  });
  return reduce(near, Reduction::sum) > 0.02 * reduce(body, Reduction::sum) ? std::move(near) : copy_of(body);
}

/// The fits of one pair.
struct ChestFits {
  const StageContext& context;
  const Metric& metric;
  Regularised regularised;

  Solution operator()(const Schedule& levels, Pyramid& fixed, const PreparedScan& moving, const Transform& start,
                      const Affine& affine) const {
    // A chest bends less sharply than streaks and motion within a scan would have it.
    constexpr double min_regularisation_length = 0.6;
    return gauss_newton(levels, regularised)(context,
                                             {metric, fixed, moving, start, affine, min_regularisation_length});
  }
};

class ChestStage final : public Stage {
 public:
  explicit ChestStage(Regularised regularised) : regularised_(regularised) {}

  bool uses_intensities() const override { return true; }

  void prepare_fixed(const StageContext& context, Pyramid& fixed) override {
    whole_.scan = whole_chest(context, fixed.scan());
    const Volume& values = whole_.scan.windowed;
    body_.take(whole_.scan, threshold(fixed.scan().mask_on(context.device, values.grid), 0.5, 1, 0));
    bones_.take(whole_.scan, around_bones(values, body_.scan.mask));
  }

  void run(const StageContext& context, const ScanPair& pair, Estimate& estimate) const override {
    const ChestFits fit{context, metric_named(estimate.metric.name), regularised_};
    const Grid& grid = pair.fixed.image.grid;
    const Affine of_lungs = estimate.affine().value_or(translation({}));
    const PreparedScan moving = whole_chest(context, pair.moving);
    const Schedule lung_levels = halving_levels(grid, 4.8, {1.2, 4});
    Schedule body_levels = halving_levels(grid, 4.8, {body_spacing, 7});
    // A level that cannot show the ribs would smooth away their sliding.
    if (body_levels.front().voxels > 6) body_levels.erase(body_levels.begin());
    Solution lungs, body;
    if (regularised_ == Regularised::change) {
      lungs = fit(lung_levels, pair.pyramid, pair.moving, estimate.transform(), of_lungs);
      body = fit(body_levels, body_.pyramid, moving, estimate.transform(), of_lungs);
    } else {
      const Schedule levels = halving_levels(grid, 15, {4.8, 12});
      const Affine rigid = context.timed("body", [&] {
        return best_rigid(context, bones_.pyramid, moving, lncc_metric(), levels.back(),
                          {shift_of_apex(pair.fixed.surface, of_lungs), translation({})});
      });
      // The masks play no part in this fit, so it can overrule them where they differ.
      const Solution unmasked = fit(levels, whole_.pyramid, moving, AffineTransform(rigid), rigid);
      const LevelPair of_chest = whole_.pyramid.against(context, fit.metric, levels.back(), moving, rigid);
      lungs = fit(lung_levels, pair.pyramid, pair.moving,
                  better_of(fit.metric, of_chest, estimate.transform(), *unmasked.transform), of_lungs);
      // In a deep breath, the lungs have found the diaphragm better.
      DenseTransform start = better_of(fit.metric, of_chest, *unmasked.transform, *lungs.transform);
      // The diaphragm may have dragged each rib onto the next, which matches as well as the right one.
      const Solution bones =
          fit(halving_levels(grid, 9, {4.8, 12}), bones_.pyramid, moving, AffineTransform(rigid), rigid);
      const LevelPair of_bones = bones_.pyramid.against(context, fit.metric, levels.back(), moving, rigid);
      blend(start.field, better_of(fit.metric, of_bones, *bones.transform, start).field,
            smooth(shrink(bones_.scan.mask, start.field.grid), {1, 1, 1}), 0.02, 0.1);
      body = fit(body_levels, body_.pyramid, moving, start, rigid);
    }
    std::ranges::copy(lungs.history, std::back_inserter(estimate.metric_history));
    estimate.set(context.timed("concatenation", [&] {
      return joined_at_pleura(dynamic_cast<const DenseTransform&>(*lungs.transform), *body.transform, pair.fixed);
    }));
  }

 private:
  Regularised regularised_;
  mutable ChestPart whole_, body_, bones_;
};

}  // namespace

std::unique_ptr<Stage> chest_stage(Regularised regularised) { return std::make_unique<ChestStage>(regularised); }

}  // namespace fieldwalk::image
