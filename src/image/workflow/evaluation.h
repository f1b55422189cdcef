// Evaluates a transform from any program: its target registration error (TRE) at landmarks, the overlap and the surface
// distances of labels, and its Jacobian determinant.
#pragma once

#include "image/quality/labels.h"
#include "image/quality/quality.h"
#include "image/workflow/apply.h"

namespace fieldwalk::image {

template <class T>
struct FixedAndMoving {
  T fixed, moving;
};

/// What is known to correspond in the two spaces.
struct Truth {
  std::optional<FixedAndMoving<NamedPoints>> landmarks;  ///< They pair up in order.
  std::vector<std::string> landmark_names;               ///< One for each, perhaps empty.
  std::optional<FixedAndMoving<NamedVolume>> masks;      ///< Each whole number but 0 is a label.
};

/// Refuses landmarks that do not pair up.
void validate(const Truth& truth);

/// The distance from each fixed landmark to its partner in mm, without the transform and with it.
struct LandmarkErrors {
  std::vector<double> before, after;
  std::vector<bool> was_outside;
};

/// On the fixed labels' grid, without the transform and with it.
struct LabelScore {
  int label;
  bool is_in_both;  ///< As the images were given. The others count toward no mean.
  Agreement before, after;
};

struct Scores {
  std::optional<LandmarkErrors> landmarks;
  std::vector<LabelScore> labels;
};

Scores score(Device& device, Monitor& monitor, const Chain& chain, const Truth& truth);

struct Evaluation : Scores {
  std::optional<Overlap> overlap;  ///< Of all the labels together.
  JacobianStatistics statistics;
  HostField field;  ///< The whole transform.
  HostVolume jacobian;
  HostVolume mask;  ///< The fixed one on the field's grid. It has no values if there is none.
};

/// The field lies on `like`, or the chain's grid, or the fixed mask's. Warns of one that folds.
Evaluation evaluate(Device& device, Monitor& monitor, const Chain& chain, const Truth& truth,
                    const std::optional<Grid>& like);

}  // namespace fieldwalk::image
