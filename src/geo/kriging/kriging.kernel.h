// Simple and ordinary kriging of one variable, for points and blocks. Each lane factors the matrix of one set of
// neighbours, and then solves for each target that has that set. A group takes batches of sets in turn, reusing its
// part of `scratch`.
#pragma once

#include "compute/interleaved.shared.h"
#include "compute/lanes.shared.h"
#include "geo/kriging/panels.shared.h"

namespace fieldwalk::geo {

struct KrigingArgs {
  double nugget, sill;
  double target_variance, mean;
  Index sets, groups;
  int terms, target_points;
  int k;     ///< The length of a list of neighbours.
  int rows;  ///< The most that any system has.
  int min_samples, is_ordinary;
};

/// The first panel of right-hand sides has these, and then two targets. The other targets take turns in a second.
enum { row_of_ones, row_of_values, row_of_first_target };

FW_FN Index system_size(int rows) { return element_at(rows + panel_rows, rows); }

/// A group's system, and then its samples' offsets from the first of them.
FW_FN Index scratch_size(int rows) { return system_size(rows) + 3 * (Index)rows * FW_LANES; }

/// Each lane's set.
struct LaneSets {
  int start[FW_SLOTS], size[FW_SLOTS];  ///< Among the members.
  int samples[FW_SLOTS];
  LaneLags origins;
};

/// A lane whose set has too few members repeats its last.
FW_FN Index target_of(const LaneSets* sets, FW_IN(int) members, int slot, int member) {
  return members ? members[sets->start[slot] + max(min(member, sets->size[slot] - 1), 0)] : sets->start[slot];
}

/// Loads a panel's samples. Past a lane's own count they lie at its origin, and have no value.
FW_FN void load_samples(FW_OUT(double) matrix, FW_OUT(double) offsets, int n, int top, LaneSets* sets, KrigingArgs args,
                        FW_IN(Vec3d) positions, FW_IN(double) values, FW_IN(int) lists, FW_IN(int) members) {
  FW_EACH_LANE {
    const Index target = target_of(sets, members, slot, 0);
    FW_EACH_OF_PANEL(r) {
      const int i = top + r;
      const int sample =
          i < sets->samples[slot] ? lists[members ? target * args.k + i : interleaved(target, i, args.k)] : -1;
      const Vec3d position = sample >= 0 ? positions[sample] : lag_of(&sets->origins, slot);
      if (i == 0) set_lag(&sets->origins, slot, position);
      const Vec3d offset = position - lag_of(&sets->origins, slot);
      const Index at = 3 * (Index)i * FW_LANES + lane;
      offsets[at] = offset.x;
      offsets[at + FW_LANES] = offset.y;
      offsets[at + 2 * FW_LANES] = offset.z;
      matrix[element_at(n + row_of_ones, i) + lane] = sample >= 0 ? 1.0 : 0.0;
      matrix[element_at(n + row_of_values, i) + lane] = values && sample >= 0 ? values[sample] - args.mean : 0.0;
    }
  }
}

/// Fills the rows from `top`. Past a lane's own count, they are those of the identity.
FW_FN void fill_panel(FW_OUT(double) matrix, FW_IN(double) offsets, int top, const int* counts, KrigingArgs args,
                      FW_IN(CovarianceTerm) terms) {
  Panel panel;
  FW_EACH_LANE {
    FW_EACH_OF_PANEL(r) set_lag(&panel.samples[r], slot, offset_at(offsets, top + r, lane));
  }
  // The last column holds only a diagonal element.
  for (int j = 0; j < top + panel_rows; ++j) {
    FW_IN(double) other = offsets + 3 * (Index)j * FW_LANES;
    FW_EACH_LANE {
      set_lag(&panel.other, slot, offset_at(other, 0, lane));
      FW_EACH_OF_PANEL(r) panel.sums[r][slot] = 0;
    }
    add_covariances(&panel, terms, j + 1 < top + panel_rows ? args.terms : 0, false);
    FW_OUT(double) column = matrix + element_at(top, j);
    FW_EACH_LANE {
      FW_EACH_OF_PANEL(r) {
        const double covariance = top + r < counts[slot] ? panel.sums[r][slot] : 0.0;
        column[r * FW_LANES + lane] = top + r == j ? args.sill : covariance;
      }
    }
  }
}

/// Fills a right-hand side with the samples' mean covariances with the points about `centres`.
FW_FN void fill_side(FW_OUT(double) side,
                     FW_IN(double) offsets, int n, const LaneLags* centres, const int* counts, KrigingArgs args,
                     FW_IN(CovarianceTerm) terms, FW_IN(Vec3d) target_points) {
  const double nugget = args.target_points == 1 ? args.nugget : 0.0;
  const double share = 1.0 / args.target_points;
  for (int left = 0; left < n; left += panel_rows) {
    Panel panel;
    FW_EACH_LANE {
      FW_EACH_OF_PANEL(r) {
        const Vec3d lag = offset_at(offsets, left + r, lane) - lag_of(centres, slot);
        set_lag(&panel.samples[r], slot, lag);
        panel.sums[r][slot] = is_zero_lag(lag) ? nugget : 0.0;
      }
    }
    for (int p = 0; p < args.target_points; ++p) {
      const Vec3d point = target_points[p];
      FW_EACH_LANE {
        set_lag(&panel.other, slot, point);
      }
      add_covariances(&panel, terms, args.terms, false);
    }
    FW_OUT(double) columns = side + element_at(0, left);
    FW_EACH_LANE {
      FW_EACH_OF_PANEL(c)
      columns[element_at(0, c) + lane] = left + c < counts[slot] ? panel.sums[c][slot] * share : 0.0;
    }
  }
}

FW_FN void clear_side(FW_OUT(double) side, int n) {
  for (int i = 0; i < n; ++i) {
    FW_EACH_LANE {
      side[element_at(0, i) + lane] = 0;
    }
  }
}

/// The scalar products of a factored right-hand side.
struct SideProducts {
  double with_itself[FW_SLOTS], with_ones[FW_SLOTS], with_values[FW_SLOTS];
};

FW_FN void multiply_side(SideProducts* products, FW_IN(double) matrix, int n, int row) {
  FW_IN(double) side = matrix + element_at(row, 0);
  FW_IN(double) ones = matrix + element_at(n + row_of_ones, 0);
  FW_IN(double) values = matrix + element_at(n + row_of_values, 0);
  FW_EACH_LANE {
    products->with_itself[slot] = products->with_ones[slot] = products->with_values[slot] = 0;
  }
  for (int left = 0; left < n; left += panel_rows) {
    FW_EACH_LANE {
      FW_EACH_OF_PANEL(c) {
        const Index at = element_at(0, left + c) + lane;
        products->with_itself[slot] += side[at] * side[at];
        products->with_ones[slot] += side[at] * ones[at];
        products->with_values[slot] += side[at] * values[at];
      }
    }
  }
}

/// Ordinary kriging is simple kriging plus the kriged mean times the weight of the mean, so one factorisation serves
/// both. With the samples' covariances C, their covariances c with the target, and their values z, simple kriging has
/// the variance reduction c'C^-1 c, the estimate c'C^-1 z and the sum of weights c'C^-1 1. The kriged mean is
/// 1'C^-1 z over its precision 1'C^-1 1.
FW_FN void store_estimate(const SideProducts* target, const SideProducts* ones, int slot, Index at, bool is_estimated,
                          KrigingArgs args, FW_OUT(double) estimates, FW_OUT(double) variances, FW_OUT(float) slopes) {
  const double variance_reduction = target->with_itself[slot];
  const double sum_of_weights = target->with_ones[slot];
  const double lagrange_multiplier = args.is_ordinary ? (1 - sum_of_weights) / ones->with_ones[slot] : 0.0;
  const double variance = args.target_variance - variance_reduction + lagrange_multiplier * (1 - sum_of_weights);
  const double covariance_with_target = variance_reduction + lagrange_multiplier * sum_of_weights;
  const double estimate = args.mean + target->with_values[slot] + lagrange_multiplier * ones->with_values[slot];
  if (slopes)
    slopes[at] = is_estimated ? (float)(covariance_with_target / (covariance_with_target + lagrange_multiplier)) : NAN;
  if (estimates) estimates[at] = is_estimated ? estimate : (double)NAN;
  variances[at] = is_estimated ? max(variance, 0.0) : (double)NAN;
}

/// Puts a solved side's weights in the order of the search's list.
FW_FN void store_member_weights(FW_IN(double) side, int n, int k, const LaneSets* sets, int member, FW_IN(int) members,
                                FW_IN(int) ranks, FW_OUT(float) weights) {
  FW_EACH_LANE {
    if (member >= sets->size[slot]) continue;
    const Index target = target_of(sets, members, slot, member);
    FW_OUT(float) own = weights + interleaved(target, 0, k);
    for (int i = 0; i < k; ++i)
      own[(Index)(ranks ? ranks[target * k + i] : i) * FW_LANES] = i < n ? (float)side[element_at(0, i) + lane] : 0.0f;
  }
}

/// Gives the `variances`, and either the `estimates` and `slopes` or the `weights` of simple kriging. The `lists` and
/// the four after them are a NeighbourSets. Without those four, each target is a set, and `lists` are the search's own.
FW_GROUP_KERNEL(solve_kriging, Index group, KrigingArgs args, FW_IN(CovarianceTerm) terms, FW_IN(Vec3d) target_points,
                FW_IN(Vec3d) positions, FW_IN(double) values, FW_IN(Vec3d) targets, FW_IN(int) lists, FW_IN(int) ranks,
                FW_IN(int) members, FW_IN(int) starts, FW_IN(int) order, FW_IN(float) neighbour_counts,
                FW_OUT(double) scratch, FW_OUT(double) estimates, FW_OUT(double) variances, FW_OUT(float) slopes,
                FW_OUT(float) weights) {
  FW_SHARED float lane_scratch[FW_LANES];
  FW_OUT(double) matrix = scratch + group * scratch_size(args.rows);
  FW_OUT(double) offsets = matrix + system_size(args.rows);
  for (Index first = group * FW_LANES; first < args.sets; first += args.groups * FW_LANES) {
    LaneSets sets;
    float found[FW_SLOTS];
    FW_EACH_LANE {
      const int turn = (int)min(first + lane, args.sets - 1);
      sets.start[slot] = order ? starts[order[turn]] : turn;
      sets.size[slot] = order ? starts[order[turn] + 1] - sets.start[slot] : 1;
      if (first + lane >= args.sets) sets.size[slot] = 0;
      found[slot] = neighbour_counts[target_of(&sets, members, slot, 0)];
      sets.samples[slot] = (int)found[slot];
      set_lag(&sets.origins, slot, vec3d(0, 0, 0));
    }
    const int n = whole_panels((int)largest_of_lanes(lane_scratch, found));
    for (int top = 0; top < n; top += panel_rows) {
      load_samples(matrix, offsets, n, top, &sets, args, positions, values, lists, members);
      fill_panel(matrix, offsets, top, sets.samples, args, terms);
      // A panel is factored while it is still in the cache.
      factor_panel(matrix, n, top, 1e-14 * args.sill);
    }

    const int largest = order ? starts[order[first] + 1] - starts[order[first]] : 1;
    SideProducts ones;
    // Row r of a panel of sides is for the member `base + r`.
    for (int base = -row_of_first_target; base < largest; base += panel_rows) {
      const int top = base < 0 ? n : n + panel_rows;
      const int end = min(base + panel_rows, largest);
      for (int member = max(base, 0); member < end; ++member) {
        LaneLags centres;
        FW_EACH_LANE {
          set_lag(&centres, slot, targets[target_of(&sets, members, slot, member)] - lag_of(&sets.origins, slot));
        }
        fill_side(matrix + element_at(top + member - base, 0), offsets, n, &centres, sets.samples, args, terms,
                  target_points);
      }
      for (int row = end - base; row < panel_rows; ++row) clear_side(matrix + element_at(top + row, 0), n);
      factor_panel(matrix, n, top, 0);
      if (base < 0) multiply_side(&ones, matrix, n, n + row_of_ones);
      for (int member = max(base, 0); member < end; ++member) {
        SideProducts products;
        multiply_side(&products, matrix, n, top + member - base);
        FW_EACH_LANE {
          if (member < sets.size[slot])
            store_estimate(&products, &ones, slot, target_of(&sets, members, slot, member),
                           sets.samples[slot] >= args.min_samples, args, estimates, variances, slopes);
        }
      }
      if (!weights) continue;
      substitute_back(matrix, n, top);
      for (int member = max(base, 0); member < end; ++member)
        store_member_weights(matrix + element_at(top + member - base, 0), n, args.k, &sets, member, members, ranks,
                             weights);
    }
  }
}

FW_KERNEL(count_neighbours, Index item, int k, FW_IN(int) neighbours, FW_OUT(float) counts) {
  int count = k;
  while (count > 0 && neighbours[interleaved(item, count - 1, k)] < 0) --count;
  counts[item] = (float)count;
}

}  // namespace fieldwalk::geo
