// A registration is a list of stages. Each starts from the estimate that those before it left, and improves it.
#pragma once

#include <memory>
#include <variant>

#include "image/optimiser/pyramid.h"
#include "image/quality/quality.h"
#include "image/transform/transform.h"

namespace fieldwalk::image {

/// Where points of the fixed scan lie in the moving one, for a later stage to fit a transform to.
struct Correspondences {
  Buffer<Vec3d> of_surface;  ///< Of each of the fixed surface's samples.
  HostArray<Vec3d> keypoints, of_keypoints;
};

/// A preset or a metric, and a clause that says why it was taken.
struct Choice {
  std::string name, reason;
};

/// What the stages have found of one pair so far.
class Estimate {
 public:
  /// Each replaces the whole transform. It is the identity at first.
  void set(const Affine& map);
  void set(Field displacements);
  void set(std::unique_ptr<Transform> transform) { transform_ = std::move(transform); }

  const Transform& transform() const { return *transform_; }

  /// The last affine map that was set, which later transforms include.
  const std::optional<Affine>& affine() const { return affine_; }

  /// The transform's displacements on the fixed grid, which then stand for it.
  Field& field(Device& device, const Grid& grid);

  Correspondences matches;
  Choice metric;                       ///< For the stages that were given none.
  bool contrast_differs = false;       ///< The scans show the tissues differently, as T1 and T2 do.
  std::vector<double> metric_history;  ///< Before each step of each optimiser.

 private:
  std::unique_ptr<Transform> transform_ = std::make_unique<AffineTransform>(translation({}));
  std::optional<Affine> affine_;
};

struct ScanPair {
  const PreparedScan& fixed;
  const PreparedScan& moving;
  Pyramid& pyramid;  ///< Of the fixed scan.
};

/// A stage overrides the steps that it takes part in. They are listed in the order in which they happen.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Scans are windowed only if some stage does.
  virtual bool uses_intensities() const { return false; }

  /// Adds to each scan, fixed or moving, before it is windowed.
  virtual void prepare_scan(const StageContext& /*context*/, const Scan& /*given*/, PreparedScan& /*scan*/) const {}

  /// Does the work that serves every moving scan.
  virtual void prepare_fixed(const StageContext& /*context*/, Pyramid& /*fixed*/) {}

  virtual void run(const StageContext& /*context*/, const ScanPair& /*pair*/, Estimate& /*estimate*/) const {}

  /// Adds measures of the final transform, and warnings.
  virtual void check(const StageContext& /*context*/, const ScanPair& /*pair*/, const Estimate& /*estimate*/,
                     Quality& /*quality*/) const {}
};

using Stages = std::vector<std::unique_ptr<Stage>>;

/// None, an affine map or a displacement field, from fixed to moving.
using InitialTransform = std::variant<std::monostate, Affine, HostField>;

/// Sets the estimate to a transform that is given.
std::unique_ptr<Stage> initial_stage(InitialTransform initial);

}  // namespace fieldwalk::image
