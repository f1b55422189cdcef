// What a rank must know of its particles to ask the other ranks for theirs.
#pragma once

#include "sph/opening.shared.h"

namespace fieldwalk::sph {

/// A rank's own particles come first. Without `is_due`, they are all targets.
FW_KERNEL(mark_targets, Index item, Index own, FW_IN(float) is_due, FW_OUT(float) is_target) {
  is_target[item] = item < own && (!is_due || is_due[item] != 0) ? 1.0f : 0.0f;
}

/// Puts the needs of the targets in the tree's order, and gives the other particles -1.
FW_KERNEL(sort_needs, Index item, FW_IN(int) order, FW_IN(float) is_due, FW_IN(float) needs, FW_OUT(float) sorted) {
  const int i = order[item];
  sorted[item] = !is_due || is_due[i] != 0 ? needs[i] : -1.0f;
}

FW_KERNEL(list_cautions, Index item, GravityArgs args, FW_IN(Vec4) gravity, FW_OUT(float) cautions) {
  cautions[item] = caution_of(args, length(xyz(gravity[item])));
}

/// A support past its reach has missed neighbours, and so may be far too large. A reach of 0 is yet to be set.
FW_KERNEL(widen_reaches, Index item, FW_IN(float) supports, FW_OUT(float) reaches, FW_OUT(int) was_short) {
  const float reach = reaches[item];
  if (!(supports[item] > reach)) return;
  reaches[item] = 1.1f * (reach > 0 ? min(supports[item], 2 * reach) : supports[item]);
  was_short[0] = 1;
}

}  // namespace fieldwalk::sph
