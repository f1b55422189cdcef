// Adds the samples' kriged residuals to unconditional realisations.
#pragma once

#include "compute/interleaved.shared.h"
#include "geo/simulation/quads.shared.h"
#include "geo/variogram/models.shared.h"

namespace fieldwalk::geo {

/// Neighbouring nodes read the same few samples of one quad, which in `by_quad` share the cache's lines.
FW_KERNEL(find_residuals, Index item, Index samples, int quads, FW_IN(Vec4) scores, FW_IN(Vec4) unconditional,
          FW_OUT(Vec4) by_sample, FW_OUT(Vec4) by_quad) {
  const Vec4 residual = add_weighted(scores[item], -1, unconditional[item]);
  by_sample[item] = residual;
  by_quad[item % quads * samples + item / quads] = residual;
}

/// Each of the points has k neighbours among the sources.
struct ResidualArgs {
  Index points, sources;
  int quads, k;
};

/// A neighbour and a weight that are read serve so many quads.
enum { quads_at_once = 5 };

/// Adds to the sums of the quads from `first` on. Past the last, they repeat it.
FW_FN void add_neighbours(Vec4* sums, Index point, int first, ResidualArgs args, FW_IN(int) neighbours,
                          FW_IN(float) weights, FW_IN(Vec4) by_quad) {
  for (int rank = 0; rank < args.k; ++rank) {
    const Index at = interleaved(point, rank, args.k);
    FW_IN(Vec4) source = by_quad + max(neighbours[at], 0);
    const float weight = weights[at];
    FW_UNROLL for (int q = 0; q < quads_at_once; ++q) sums[q] =
        add_weighted(sums[q], weight, source[min(first + q, args.quads - 1) * args.sources]);
  }
}

FW_KERNEL(find_corrections, Index item, ResidualArgs args, FW_IN(int) neighbours, FW_IN(float) weights,
          FW_IN(Vec4) residuals, FW_IN(Vec4) from_all, FW_OUT(Vec4) corrections) {
  for (int first = 0; first < args.quads; first += quads_at_once) {
    Vec4 from_near[quads_at_once];
    FW_UNROLL for (int q = 0; q < quads_at_once; ++q) from_near[q] = same_quad(0);
    add_neighbours(from_near, item, first, args, neighbours, weights, residuals);
    FW_UNROLL for (int q = 0; q < quads_at_once; ++q) {
      const int quad = first + q;
      if (quad < args.quads)
        corrections[quad * args.points + item] = add_weighted(from_all[item * args.quads + quad], -1, from_near[q]);
    }
  }
}

/// By inverse squared distance. Far samples can tell only what the near ones leave open, so a correction is scaled down
/// with the kriging variance, to nothing at a sample.
FW_KERNEL(weigh_pivots, Index item, int k, double nugget, FW_IN(int) pivots, FW_IN(double) distances_squared,
          FW_IN(double) pivot_variances, FW_IN(double) variances, FW_OUT(float) weights) {
  double total = 0;
  double open_at_pivots = 1e-300;
  for (int rank = 0; rank < k; ++rank) {
    const Index at = interleaved(item, rank, k);
    const double weight = 1 / max(distances_squared[at], 1e-100);
    total += weight;
    open_at_pivots += weight * max(pivot_variances[pivots[at]] - nugget, 0.0);
  }
  const double scale = min(max(variances[item] - nugget, 0.0) / open_at_pivots, 1.5 / total);
  for (int rank = 0; rank < k; ++rank) {
    const Index at = interleaved(item, rank, k);
    weights[at] = (float)(scale / max(distances_squared[at], 1e-100));
  }
}

/// Adds the kriged residuals, and any corrections from the pivots, to one point of every row.
FW_KERNEL(add_kriged_residuals, Index item, ResidualArgs args, FW_IN(int) neighbours, FW_IN(float) weights,
          FW_IN(Vec4) residuals,
          ResidualArgs of_pivots, FW_IN(int) pivots, FW_IN(float) pivot_weights, FW_IN(Vec4) corrections,
          FW_IN(Vec3d) positions, FW_IN(Vec3d) targets, FW_IN(Vec4) scores, FW_OUT(float) rows) {
  const int nearest = neighbours[interleaved(item, 0, args.k)];
  if (nearest < 0) return;
  // A node on a sample shares its nugget too, which an unconditional field need not know.
  const bool is_on_sample = is_zero_lag(positions[nearest] - targets[item]);
  for (int first = 0; first < args.quads; first += quads_at_once) {
    Vec4 values[quads_at_once];
    FW_UNROLL for (int q = 0; q < quads_at_once; ++q) values[q] =
        load_quad(rows, args.points, min(first + q, args.quads - 1), item);
    add_neighbours(values, item, first, args, neighbours, weights, residuals);
    add_neighbours(values, item, first, of_pivots, pivots, pivot_weights, corrections);
    FW_UNROLL for (int q = 0; q < quads_at_once; ++q) {
      const int quad = first + q;
      if (quad < args.quads)
        store_quad(rows, args.points, quad, item,
                   is_on_sample ? scores[(Index)nearest * args.quads + quad] : values[q]);
    }
  }
}

}  // namespace fieldwalk::geo
