// A conditional value is the unconditional field plus the kriged residual of the samples from that field.
// Realisations come in quads, so that a weight that is read and a Philox draw both serve four.
#pragma once

#include "compute/interleaved.shared.h"
#include "compute/random.shared.h"
#include "geo/covariance.shared.h"
#include "geo/lattice.shared.h"
#include "geo/waves.shared.h"

namespace fieldwalk::geo {

/// A wave in 2^-32 turns. Whole turns fall away as the integers wrap, so a phase is exact however far its node lies.
struct FixedWave {
  Uint32 x, y, z, phase;
} __attribute__((aligned(16)));

/// Goes through a 32-bit integer, since AVX2 has no vector conversion to a wider one.
FW_FN Uint32 fixed_turns(double turns) { return (Uint32)(int)((turns - floor(turns + 0.5)) * 4294967295.0); }

FW_KERNEL(fix_waves, Index item, FW_IN(Wave) waves, FW_OUT(FixedWave) fixed) {
  const Wave wave = waves[item];
  const FixedWave rounded = {fixed_turns(wave.x), fixed_turns(wave.y), fixed_turns(wave.z), fixed_turns(wave.phase)};
  fixed[item] = rounded;
}

struct BandsArgs {
  Lattice lattice;
  Uint64 seed;
  Index samples, points;
  float amplitude, nugget_deviation;
  int lines, k;
};

/// Streams below 2^32 belong to the waves.
FW_FN Vec4 nugget_draws(BandsArgs args, Uint64 place, Index quad, bool is_sample) {
  return four_normals(philox(args.seed, place, ((Uint64)(is_sample ? 1 : 2) << 32) + quad));
}

FW_FN float quad_member(Vec4 quad, int member) {
  if (member < 2) return member == 0 ? quad.x : quad.y;
  return member == 2 ? quad.z : quad.w;
}

/// For each quad and sample, the four residuals. The field is taken at the sample's true position.
FW_GROUP_KERNEL(find_residuals, Index group, BandsArgs args, FW_IN(Wave) waves, FW_IN(Vec3d) positions,
                FW_IN(double) scores, FW_OUT(Vec4) residuals) {
  const Index quad = group / ceil_div(args.samples, FW_LANES);
  const Index first = group % ceil_div(args.samples, FW_LANES) * FW_LANES;
  double x[FW_SLOTS], y[FW_SLOTS], z[FW_SLOTS];
  float sums[4][FW_SLOTS];
  FW_EACH_LANE {
    const Vec3d place = (positions[min(first + lane, args.samples - 1)] - args.lattice.origin) / args.lattice.step;
    x[slot] = place.x;
    y[slot] = place.y;
    z[slot] = place.z;
    FW_UNROLL for (int member = 0; member < 4; ++member) sums[member][slot] = 0;
  }
  for (int line = 0; line < args.lines; ++line) {
    FW_UNROLL for (int member = 0; member < 4; ++member) {
      const Wave wave = waves[(4 * quad + member) * args.lines + line];
      FW_EACH_LANE {
        sums[member][slot] +=
            cos_turns(fixed_turns(wave.phase + wave.x * x[slot] + wave.y * y[slot] + wave.z * z[slot]));
      }
    }
  }
  FW_EACH_LANE {
    const Index sample = first + lane;
    if (sample >= args.samples) continue;
    const Vec4 noise = nugget_draws(args, sample, quad, true);
    float rest[4];
    FW_UNROLL for (int member = 0; member < 4; ++member) {
      rest[member] = (float)scores[sample] - args.amplitude * sums[member][slot] -
                     args.nugget_deviation * quad_member(noise, member);
    }
    residuals[quad * args.samples + sample] = vec4(vec3(rest[0], rest[1], rest[2]), rest[3]);
  }
}

/// Fills a row of `values` for each realisation, with the lattice's points in `cells`.
FW_GROUP_KERNEL(simulate_points, Index group, BandsArgs args, FW_IN(FixedWave) waves, FW_IN(int) cells,
                FW_IN(int) neighbours, FW_IN(float) weights, FW_IN(Vec3d) positions, FW_IN(double) scores,
                FW_IN(Vec4) residuals, FW_OUT(float) values) {
  const Index quad = group / ceil_div(args.points, FW_LANES);
  const Index first = group % ceil_div(args.points, FW_LANES) * FW_LANES;
  const int each = points_per_block(args.lattice);
  Uint32 x[FW_SLOTS], y[FW_SLOTS], z[FW_SLOTS];
  float sums[4][FW_SLOTS];
  FW_EACH_LANE {
    const int point = (int)min(first + lane, args.points - 1);
    const Int3 node = lattice_node(args.lattice, cells[point / each], point % each);
    x[slot] = node.x;
    y[slot] = node.y;
    z[slot] = node.z;
    FW_UNROLL for (int member = 0; member < 4; ++member) sums[member][slot] = 0;
  }
  FW_UNROLL for (int member = 0; member < 4; ++member) {
    FW_IN(FixedWave) own_waves = waves + (4 * quad + member) * args.lines;
    for (int line = 0; line < args.lines; ++line) {
      const FixedWave wave = own_waves[line];
      FW_EACH_LANE {
        sums[member][slot] += cos_turns(wave.phase + wave.x * x[slot] + wave.y * y[slot] + wave.z * z[slot]);
      }
    }
  }

  const Int3 nodes = args.lattice.cells * args.lattice.per_block;
  FW_EACH_LANE {
    const Index point = first + lane;
    if (point >= args.points) continue;
    const Vec4 noise = nugget_draws(args, ((Uint64)z[slot] * nodes.y + y[slot]) * nodes.x + x[slot], quad, false);
    float value[4];
    FW_UNROLL for (int member = 0; member < 4; ++member) {
      value[member] = args.amplitude * sums[member][slot] + args.nugget_deviation * quad_member(noise, member);
    }
    for (int rank = 0; rank < args.k; ++rank) {
      const Index at = interleaved(first, rank, args.k) + lane;
      const Vec4 residual = residuals[quad * args.samples + max(neighbours[at], 0)];
      FW_UNROLL for (int member = 0; member < 4; ++member) value[member] += weights[at] * quad_member(residual, member);
    }
    // A node on a sample shares its nugget too, which the draws above do not know.
    const int nearest = neighbours[interleaved(first, 0, args.k) + lane];
    const Vec3d position = node_position(args.lattice, ints3((int)x[slot], (int)y[slot], (int)z[slot]));
    const bool is_on_sample = nearest >= 0 && is_zero_lag(positions[nearest] - position);
    FW_UNROLL for (int member = 0; member < 4; ++member) {
      values[(4 * quad + member) * args.points + point] = is_on_sample ? (float)scores[nearest] : value[member];
    }
  }
}

}  // namespace fieldwalk::geo
