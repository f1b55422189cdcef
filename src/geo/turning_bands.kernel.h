#pragma once

#include "geo/lattice.shared.h"
#include "geo/quads.shared.h"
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
  float amplitude, nugget_deviation;
  int lines, first_realisation;
};

/// Scales a quad's sums of waves, and adds the nugget.
FW_FN Vec4 with_nugget(BandsArgs args, float sums[4][FW_SLOTS], int slot, int kind, Index quad, Index place) {
  const Vec4 waves = vec4(vec3(sums[0][slot], sums[1][slot], sums[2][slot]), sums[3][slot]);
  const Vec4 noise = four_normals(draw_bits(args.seed, kind, args.first_realisation + 4 * quad, place));
  return add_weighted(add_weighted(same_quad(0), args.amplitude, waves), args.nugget_deviation, noise);
}

FW_GROUP_KERNEL(sum_waves_at_samples, Index group, BandsArgs args, Index samples, Matrix3 to_steps, FW_IN(Wave) waves,
                FW_IN(Vec3d) positions, FW_OUT(Vec4) values) {
  const Index quad = group / ceil_div(samples, FW_LANES);
  const Index first = group % ceil_div(samples, FW_LANES) * FW_LANES;
  double x[FW_SLOTS], y[FW_SLOTS], z[FW_SLOTS];
  float sums[4][FW_SLOTS];
  FW_EACH_LANE {
    const Vec3d place = multiply(to_steps, positions[min(first + lane, samples - 1)] - args.lattice.origin);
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
    if (sample < samples)
      values[quad * samples + sample] = with_nugget(args, sums, slot, draw_for_sample, quad, sample);
  }
}

/// Fills a row for each realisation, with the lattice's points in `cells`.
FW_GROUP_KERNEL(sum_waves_at_nodes, Index group, BandsArgs args, Index points, FW_IN(FixedWave) waves, FW_IN(int) cells,
                FW_OUT(float) rows) {
  const Index quad = group / ceil_div(points, FW_LANES);
  const Index first = group % ceil_div(points, FW_LANES) * FW_LANES;
  const int each = points_per_block(args.lattice);
  Uint32 x[FW_SLOTS], y[FW_SLOTS], z[FW_SLOTS];
  float sums[4][FW_SLOTS];
  FW_EACH_LANE {
    const int point = (int)min(first + lane, points - 1);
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

  FW_EACH_LANE {
    if (first + lane >= points) continue;
    const Index node =
        ravel(ints3((int)x[slot], (int)y[slot], (int)z[slot]), args.lattice.cells * args.lattice.per_block);
    store_quad(rows, points, quad, first + lane, with_nugget(args, sums, slot, draw_for_node, quad, node));
  }
}

}  // namespace fieldwalk::geo
