// When a node of the gravity tree must be opened.
#pragma once

#include "sph/multipole.shared.h"

namespace fieldwalk::sph {

struct GravityArgs {
  float strength;
  float support;    ///< Of the softening, if all particles have the same.
  float tolerance;  ///< For one node's error, as a share of a particle's acceleration. With 0, `least_radii` decides.
  /// A node is always opened within the first number of its radii, and never past the second.
  float least_radii, most_radii;
};

/// A node's error goes as its third moment over the fifth power of its distance. So the tolerance is met where the
/// squared distance exceeds the node's roughness times this.
FW_FN float caution_of(GravityArgs args, Vec4 earlier_gravity) {
  if (args.tolerance == 0) return 0;
  return two_fifths_power(args.strength / max(args.tolerance * length(xyz(earlier_gravity)), 1e-30f));
}

/// Rounding must not let a tiny node pass for distant from its own particles.
FW_FN float slack_of(Node home) {
  return 1e-6f * largest_component(unpack(home.extent)) + 1e-13f * largest_component(fabs(unpack(home.high)));
}

/// A node's squared distances within which it is always opened and may be, and its widest softening.
struct Opening {
  float always, at_most, support;
};

/// A pair takes the wider of its two softenings, so a node of mixed ones cannot act whole within its widest. Without
/// mixed softenings, `widest` and `narrowest` are null. The latter is negated.
FW_FN Opening opening_of(GravityArgs args, float radius, float slack, int at, FW_IN(float) widest,
                         FW_IN(float) narrowest) {
  const float support = widest ? widest[at] : args.support;
  const bool is_mixed = widest && -narrowest[at] < support;
  const float least = max((radius + slack) * args.least_radii, is_mixed ? radius + support : 0.0f);
  const float most = radius * args.most_radii;
  const Opening opening = {least * least, most * most, support};
  return opening;
}

FW_FN bool must_open(Opening opening, float distance_squared, float roughness, float caution) {
  return distance_squared <= max(opening.always, min(opening.at_most, roughness * caution));
}

FW_FN Vec4 scaled_field(Vec4 field, float strength) { return vec4(xyz(field) * strength, -field.w * strength); }

}  // namespace fieldwalk::sph
