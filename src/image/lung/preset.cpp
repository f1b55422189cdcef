#include "image/lung/preset.h"

#include "grid/smooth.h"
#include "image/general/preset.h"
#include "image/lung/checks.h"
#include "image/lung/chest.h"
#include "image/lung/segmentation.h"
#include "image/optimiser/demons.h"
#include "image/stage/intensity_stage.h"
#include "image/stage/surface_stages.h"

namespace fieldwalk::image {
namespace {

/// Gives a mask to each scan that has none.
class LungSegmentationStage final : public Stage {
 public:
  void prepare_scan(const StageContext& context, const Scan& given, PreparedScan& scan) const override {
    if (scan.has_mask()) return;
    // Where no intensities are needed, a label map may stand for its scan.
    const auto is_label = [](float value) { return value >= 0 && value <= 255; };
    if (!context.settings.stop_after.empty() && std::ranges::all_of(given.image.values, is_label)) {
      scan.mask = binary_mask(context.device, given.image);
    } else {
      scan.mask = lung_mask(context, scan.image);
    }
  }
};

/// Both scans are CT, so there is nothing to find out.
class LungMetricStage final : public Stage {
 public:
  void run(const StageContext& context, const ScanPair& /*pair*/, Estimate& estimate) const override {
    estimate.metric = {context.settings.metric, "it was asked for"};
    if (context.settings.metric != "auto") return;
    estimate.metric = context.settings.method == "demons" ? Choice{"ssd", "demons was asked for"}
                                                          : Choice{"lncc", "a lung's density changes as it breathes"};
  }
};

}  // namespace

Volume lung_mask(const StageContext& context, const Volume& scan) {
  return context.timed("masks", [&] { return threshold(segment_lungs(scan), 0.5, 0, 1); });
}

Stages lung_preset(const Settings& settings, const Grid& grid, InitialTransform initial) {
  if (settings.transform != "deformable") {
    Stages stages = general_preset(settings, grid, std::move(initial));
    stages.insert(stages.begin(), std::make_unique<LungSegmentationStage>());
    return stages;
  }
  const bool starts_from_field = std::holds_alternative<HostField>(initial);
  const bool is_deformable = settings.stop_after != "affine";
  const bool is_refined = settings.stop_after.empty();
  const bool is_accurate = is_refined && settings.method == "accurate";
  if (starts_from_field && !is_refined)
    throw InputError("a field for {} replaces the stages that {} would run", Key{"initial"}, Key{"stop_after"});

  Stages stages;
  stages.push_back(std::make_unique<LungSegmentationStage>());
  stages.push_back(surface_extraction_stage("lung"));
  stages.push_back(initial_stage(std::move(initial)));
  if (!starts_from_field) stages.push_back(affine_icp_stage());
  if (!starts_from_field && is_deformable) {
    stages.push_back(surface_matching_stage());
    if (is_accurate) stages.push_back(keypoint_stage());
    stages.push_back(spline_stage(is_accurate));
  }
  if (is_refined) {
    stages.push_back(std::make_unique<LungMetricStage>());
    stages.push_back(is_accurate ? chest_stage(starts_from_field ? Regularised::change : Regularised::whole)
                                 : intensity_stage(demons));
  }
  stages.push_back(lung_check_stage());
  return stages;
}

}  // namespace fieldwalk::image
