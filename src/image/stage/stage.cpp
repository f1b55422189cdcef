#include "image/stage/stage.h"

#include "grid/warp.h"

namespace fieldwalk::image {
namespace {

class InitialStage final : public Stage {
 public:
  explicit InitialStage(InitialTransform initial) : initial_(std::move(initial)) {}

  void run(const StageContext& context, const ScanPair& pair, Estimate& estimate) const override {
    if (const auto* affine = std::get_if<Affine>(&initial_)) estimate.set(*affine);
    if (const auto* field = std::get_if<HostField>(&initial_))
      estimate.set(resample(upload(context.device, *field), pair.fixed.image.grid));
  }

 private:
  InitialTransform initial_;
};

}  // namespace

void Estimate::set(const Affine& map) {
  transform_ = std::make_unique<AffineTransform>(map);
  affine_ = map;
}

void Estimate::set(Field displacements) { transform_ = std::make_unique<DenseTransform>(std::move(displacements)); }

Field& Estimate::field(Device& device, const Grid& grid) {
  const auto* held = dynamic_cast<const DenseTransform*>(transform_.get());
  if (held == nullptr || held->affine || held->field.grid != grid) set(transform_->displacements(device, grid));
  return static_cast<DenseTransform&>(*transform_).field;
}

std::unique_ptr<Stage> initial_stage(InitialTransform initial) {
  return std::make_unique<InitialStage>(std::move(initial));
}

}  // namespace fieldwalk::image
