#include "geo/sequential.h"

#include "compute/stage.h"
#include "geo/sequential_plan.h"

namespace fieldwalk::geo {
namespace {

class Sequential final : public Realiser {
 public:
  Sequential(Device& device, Monitor& monitor, const Samples& samples, const Transform& transform,
             const BlockModel& model, const SimulationSettings& settings)
      : device_(device),
        monitor_(monitor),
        samples_(samples),
        transform_(transform),
        model_(model),
        settings_(settings) {}

  int begin_batch(int first, int most) override {
    const int per_path = settings_.realisations_per_path > 0 ? settings_.realisations_per_path : settings_.realisations;
    if (first % per_path == 0) follow_path(first / per_path);
    const int count = batch_.renew(device_, slot_count_, first, min(most, per_path - first % per_path));
    batch_.set_known(upload(device_, std::vector<float>(transform_.scores.begin(), transform_.scores.end())));
    plan_->sweep(batch_, settings_.seed, transform_);
    return count;
  }

  Buffer<float> scores(Index first, const Buffer<int>& cells) const override {
    const int each = points_per_block(model_.grid.points());
    return timed_stage(device_, monitor_, "sweep",
                       [&] { return batch_.rows(slots_, first * each, cells.size() * each); });
  }

 private:
  void follow_path(int number) {
    plan_.reset();
    Path path = timed_stage(device_, monitor_, "path", [&] {
      return multigrid_path(device_, samples_.positions, model_, settings_.seed, number);
    });
    plan_ = std::make_unique<SequentialPlan>(monitor_, path, hole_numbers(samples_), settings_.variograms,
                                             settings_.search);
    slots_ = std::move(path.slots);
    slot_count_ = path.size;
  }

  Device& device_;
  Monitor& monitor_;
  const Samples& samples_;
  const Transform& transform_;
  const BlockModel& model_;
  const SimulationSettings& settings_;
  std::unique_ptr<SequentialPlan> plan_;
  Buffer<int> slots_;
  Index slot_count_ = 0;
  SlotValues batch_;
};

}  // namespace

std::unique_ptr<Realiser> sequential(Device& device, Monitor& monitor, const Samples& samples,
                                     const Transform& transform, const BlockModel& model,
                                     const SimulationSettings& settings) {
  return std::make_unique<Sequential>(device, monitor, samples, transform, model, settings);
}

}  // namespace fieldwalk::geo
