// What the kriging kernels share: the covariances of a panel's four rows.
#pragma once

#include "compute/interleaved.shared.h"
#include "geo/kriging/cholesky.shared.h"
#include "geo/variogram/models.shared.h"

namespace fieldwalk::geo {

FW_FN Vec3d offset_at(FW_IN(double) offsets, int sample, int lane) {
  const Index at = 3 * (Index)sample * FW_LANES + lane;
  return vec3d(offsets[at], offsets[at + FW_LANES], offsets[at + 2 * FW_LANES]);
}

struct LaneLags {
  double x[FW_SLOTS], y[FW_SLOTS], z[FW_SLOTS];
};

FW_FN void set_lag(LaneLags* lags, int slot, Vec3d lag) {
  lags->x[slot] = lag.x;
  lags->y[slot] = lag.y;
  lags->z[slot] = lag.z;
}

FW_FN Vec3d lag_of(const LaneLags* lags, int slot) { return vec3d(lags->x[slot], lags->y[slot], lags->z[slot]); }

/// The samples of a panel's rows, and their covariances with one other place. The four are independent, which keeps a
/// processor busy through the long chains of a root and an exponential.
struct Panel {
  LaneLags samples[panel_rows], other;
  double sums[panel_rows][FW_SLOTS];
};

FW_FN void add_term(Panel* panel, CovarianceTerm term, int model) {
  FW_EACH_LANE {
    FW_EACH_OF_PANEL(r) {
      const Vec3d lag = lag_of(&panel->samples[r], slot) - lag_of(&panel->other, slot);
      panel->sums[r][slot] += term.sill * correlation(model, term.shape, multiply(term.to_unit_range, lag));
    }
  }
}

/// It is not unrolled, since these models' code is long.
FW_FN void add_rare_term(Panel* panel, CovarianceTerm term) {
  FW_EACH_LANE {
    Vec3d lags[panel_rows];
    double found[panel_rows];
    FW_EACH_OF_PANEL(r) lags[r] = lag_of(&panel->samples[r], slot) - lag_of(&panel->other, slot);
    for (int r = 0; r < panel_rows; ++r)
      found[r] = correlation(term.model, term.shape, multiply(term.to_unit_range, lags[r]));
    FW_EACH_OF_PANEL(r) panel->sums[r][slot] += term.sill * found[r];
  }
}

/// Branches on the model outside the loop over the lanes, so that the loop vectorises.
FW_FN void add_structure(Panel* panel, CovarianceTerm term, bool has_any_model) {
#define FW_ADD_TERM(name) \
  if (term.model == model_##name) add_term(panel, term, model_##name);
  FW_EACH_COMMON_MODEL(FW_ADD_TERM)
  if (has_any_model && term.model >= common_models) add_rare_term(panel, term);
}

FW_FN void add_covariances(Panel* panel, FW_IN(CovarianceTerm) terms, int count, bool has_any_model) {
  for (int t = 0; t < count; ++t) add_structure(panel, terms[t], has_any_model);
}

}  // namespace fieldwalk::geo
