#include "image/workflow/evaluation.h"

#include <cstring>

#include "base/box.h"
#include "base/text.h"
#include "grid/field.h"
#include "grid/warp.h"
#include "image/scan/scan.h"

namespace fieldwalk::image {
namespace {

LandmarkErrors landmark_errors(Device& device, Monitor& monitor, const FixedAndMoving<NamedPoints>& landmarks,
                               const Chain& chain) {
  const auto& [fixed, moving] = landmarks;
  MovedPoints moved = transform_points(device, monitor, fixed, chain);
  LandmarkErrors errors{.was_outside = std::move(moved.was_outside)};
  for (std::size_t i = 0; i < moving.positions.size(); ++i) {
    errors.before.push_back(length(fixed.positions[i] - moving.positions[i]));
    errors.after.push_back(length(moved.positions[i] - moving.positions[i]));
  }
  return errors;
}

HostVolume warp_labels(const HostVolume& labels, const Field& field) {
  const HostArray<Byte> bytes = warp_nearest(
      labels.grid, {reinterpret_cast<const Byte*>(labels.values.data()), labels.values.size() * sizeof(float)}, field,
      std::array<Byte, sizeof(float)>{});
  HostVolume warped{field.grid, HostArray<float>(field.grid.voxels())};
  std::memcpy(warped.values.data(), bytes.data(), bytes.size());
  return warped;
}

std::vector<LabelScore> label_scores(Device& device, Monitor& monitor, const Chain& chain, const HostVolume& fixed,
                                     const HostVolume& moving) {
  auto before = compare_labels(device, fixed, warp_labels(moving, zero_field(device, fixed.grid)));
  auto after = compare_labels(device, fixed, warp_labels(moving, chain.displacements(device, fixed.grid)));
  std::map<int, int> holders;
  for (const HostVolume* image : {&fixed, &moving}) {
    for (const int label : labels_in(*image)) ++holders[label];
  }
  std::vector<LabelScore> scores;
  std::vector<std::string> unmatched;
  std::vector<std::string> lost;
  for (const auto& [label, count] : holders) {
    scores.push_back({label, count == 2, before[label], after[label]});
    if (count != 2) unmatched.push_back(std::to_string(label));
    if (count == 2 && std::isnan(before[label].hausdorff95 + after[label].hausdorff95))
      lost.push_back(std::to_string(label));
  }
  if (!unmatched.empty())
    monitor.warn(
        fmt::format("these labels are in only one image, and count toward no mean: {}", list_some(unmatched, 20)));
  if (!lost.empty()) {
    monitor.warn(fmt::format("these moving labels reach no fixed voxel before or after, and have no distances then: {}",
                             list_some(lost, 20)));
  }
  return scores;
}

std::vector<LabelScore> mask_scores(Device& device, Monitor& monitor, const Chain& chain,
                                    const FixedAndMoving<NamedVolume>& masks) {
  const HostVolume& fixed = masks.fixed.voxels;
  const HostVolume& moving = masks.moving.voxels;
  for (const NamedVolume* mask : {&masks.fixed, &masks.moving}) {
    if (holds_labels(mask->voxels)) continue;
    monitor.warn(fmt::format("{}: its values are not all whole numbers under 2^24, so each mask counts as one label",
                             mask->name));
    return label_scores(device, monitor, chain, as_one_label(fixed, 1), as_one_label(moving, 1));
  }
  // One program's plain mask holds 1, and another's 255.
  const std::vector<int> labels = labels_in(fixed);
  if (labels.size() == 1 && labels_in(moving).size() == 1)
    return label_scores(device, monitor, chain, fixed, as_one_label(moving, labels[0]));
  return label_scores(device, monitor, chain, fixed, moving);
}

/// A linear transform has one Jacobian, so any grid that shows the landmarks will do.
Grid grid_around_landmarks(const Truth& truth) {
  const Box box = Box::around(truth.landmarks ? truth.landmarks->fixed.positions : std::vector<Vec3d>(1));
  constexpr int steps = 16;
  const Vec3d step = (box.sides() + 100.0) / static_cast<double>(steps);
  return {ints3(steps, steps, steps) + 1, {diagonal(step), box.low - 50.0}};
}

}  // namespace

void validate(const Truth& truth) {
  if (!truth.landmarks) return;
  const auto& [fixed, moving] = *truth.landmarks;
  if (moving.positions.size() != fixed.positions.size()) {
    throw InputError("{} has {} points and {} has {}, but they must pair up", fixed.name, fixed.positions.size(),
                     moving.name, moving.positions.size());
  }
}

Scores score(Device& device, Monitor& monitor, const Chain& chain, const Truth& truth) {
  validate(truth);
  Scores scores;
  if (truth.landmarks) scores.landmarks = landmark_errors(device, monitor, *truth.landmarks, chain);
  if (truth.masks) scores.labels = mask_scores(device, monitor, chain, *truth.masks);
  return scores;
}

Evaluation evaluate(Device& device, Monitor& monitor, const Chain& chain, const Truth& truth,
                    const std::optional<Grid>& like) {
  const Grid grid = !like && !chain.grid() && truth.masks ? truth.masks->fixed.voxels.grid
                                                          : chain.grid_for(like, grid_around_landmarks(truth));
  Evaluation result{};
  Field field = chain.displacements(device, grid);
  Volume fixed_mask;
  if (truth.masks) {
    const auto binary = [&](const NamedVolume& mask) {
      return with_error_context(mask.name, [&] { return binary_mask(device, mask.voxels); });
    };
    fixed_mask = resample(binary(truth.masks->fixed), grid);
    result.overlap = measure_overlap(fixed_mask, binary(truth.masks->moving), field);
  }
  Volume determinants = jacobian(field);
  result.statistics = jacobian_statistics(determinants, fixed_mask);
  if (result.statistics.folded_fraction > 0)
    monitor.warn(fmt::format("the field folds in {:.3g} % of its voxels", 100 * result.statistics.folded_fraction));
  result.field = download(std::move(field));
  result.jacobian = download(std::move(determinants));
  result.mask = download(std::move(fixed_mask));
  static_cast<Scores&>(result) = score(device, monitor, chain, truth);
  return result;
}

}  // namespace fieldwalk::image
