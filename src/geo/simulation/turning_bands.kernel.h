// The sums of turning bands' cosine waves, at scattered points and along the rows of a lattice.
#pragma once

#include "geo/domain/lattice.shared.h"
#include "geo/simulation/quads.shared.h"
#include "geo/variogram/models.shared.h"

namespace fieldwalk::geo {

/// A run is the cells of a row that share their x divided by `run_cells`. A lane takes several, so that a wave that is
/// read serves them all.
enum { run_cells = 16, half_run = run_cells / 2, runs_per_lane = 4 };

/// A wave in 2^-32 turns. Whole turns fall away as the integers wrap, so a phase is exact however far its node lies.
struct FixedWave {
  Uint32 x, y, z;
  Uint32 phase;                              ///< In the middle of a run that begins at the origin.
  float cosines[half_run], sines[half_run];  ///< Of the turn from a run's middle to each later cell.
} __attribute__((aligned(16)));

/// Goes through a 32-bit integer, since AVX2 has no vector conversion to a wider one.
FW_FN Uint32 fixed_turns(double turns) { return (Uint32)(int)((turns - floor(turns + 0.5)) * 4294967295.0); }

FW_KERNEL(fix_waves, Index item, int nodes_per_cell, FW_IN(Wave) waves, FW_OUT(FixedWave) fixed) {
  const Wave wave = waves[item];
  FixedWave rounded;
  rounded.x = fixed_turns(wave.x);
  rounded.y = fixed_turns(wave.y);
  rounded.z = fixed_turns(wave.z);
  const Uint32 half_step = rounded.x * nodes_per_cell / 2;
  rounded.phase = fixed_turns(wave.phase) + (run_cells - 1) * half_step;
  for (int k = 0; k < half_run; ++k) {
    const double angle = (double)((2 * k + 1) * half_step) * (FW_PI / 2147483648.0);
    rounded.cosines[k] = (float)cos(angle);
    rounded.sines[k] = (float)sin(angle);
  }
  fixed[item] = rounded;
}

struct BandsArgs {
  Lattice lattice;
  Uint64 seed;
  float amplitude, nugget_deviation;
  int lines, first_realisation;
};

/// Scales a quad's sums of waves, and adds the nugget.
FW_FN Vec4 with_nugget(BandsArgs args, Vec4 waves, int kind, Index quad, Index place) {
  const Vec4 noise = four_normals(draw_bits(args.seed, kind, args.first_realisation + 4 * quad, place));
  return add_weighted(add_weighted(same_quad(0), args.amplitude, waves), args.nugget_deviation, noise);
}

FW_GROUP_KERNEL(sum_waves_at_points, Index group, BandsArgs args, Index samples, int quads, int kind, Index first_place,
                Matrix3 to_steps, FW_IN(Wave) waves, FW_IN(Vec3d) positions, FW_OUT(Vec4) values) {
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
    const Vec4 waves_here = vec4(vec3(sums[0][slot], sums[1][slot], sums[2][slot]), sums[3][slot]);
    if (sample < samples)
      values[sample * quads + quad] = with_nugget(args, waves_here, kind, quad, first_place + sample);
  }
}

FW_KERNEL(mark_ends_of_runs, Index item, Index count, int row_cells, FW_IN(int) cells, FW_OUT(int) ends) {
  const int cell = cells[item];
  const int room = min(run_cells - cell % row_cells % run_cells, row_cells - cell % row_cells);
  ends[item] = item + 1 < count && cells[item + 1] > cell && cells[item + 1] < cell + room ? 0 : 1;
}

struct LaneRuns {
  Uint32 x[FW_SLOTS], y[FW_SLOTS], z[FW_SLOTS];             ///< The node in the run's first cell.
  float even[half_run][FW_SLOTS], odd[half_run][FW_SLOTS];  ///< The parts of the sums, about the run's middle.
};

/// With the phase a in the run's middle, cos(a + b) = cos a cos b - sin a sin b, and cos(a - b) has the same two terms.
/// So a wave costs one multiplication for each cell.
FW_FN void add_wave(LaneRuns* runs, int slot, const FixedWave* wave) {
  const Uint32 phase = wave->phase + wave->x * runs->x[slot] + wave->y * runs->y[slot] + wave->z * runs->z[slot];
  const float cosine = cos_turns(phase);
  const float sine = cos_turns(phase - (1U << 30));
  FW_UNROLL for (int k = 0; k < half_run; ++k) {
    runs->even[k][slot] += cosine * wave->cosines[k];
    runs->odd[k][slot] += sine * wave->sines[k];
  }
}

FW_FN void begin_run(LaneRuns* runs, int slot, Lattice lattice, int cell, int point) {
  const Int3 node = lattice_node(lattice, cell - cell % lattice.cells.x % run_cells, point);
  runs->x[slot] = node.x;
  runs->y[slot] = node.y;
  runs->z[slot] = node.z;
  FW_UNROLL for (int k = 0; k < half_run; ++k) runs->even[k][slot] = runs->odd[k][slot] = 0;
}

/// The run has the `cells` from `i` to `end`, whose values lie `each` apart.
FW_FN void store_run(const LaneRuns* runs, int slot, int row_cells, FW_IN(int) cells, int i, int end, int each,
                     FW_OUT(float) values) {
  const int first_cell = cells[i] - cells[i] % row_cells % run_cells;
  FW_UNROLL for (int k = 0; k < run_cells; ++k) {
    if (i == end || cells[i] != first_cell + k) continue;
    const int from_middle = k < half_run ? half_run - 1 - k : k - half_run;
    const float odd = runs->odd[from_middle][slot];
    values[(Index)i * each] = runs->even[from_middle][slot] + (k < half_run ? odd : -odd);
    ++i;
  }
}

/// The groups for one realisation.
FW_FN Index groups_for_runs(Index run_count, Lattice lattice) {
  return ceil_div(run_count * points_per_block(lattice), (Index)runs_per_lane * FW_LANES);
}

/// Fills a row for each realisation, with the sums at the lattice's points in `cells`. Where a cell has several points,
/// each has a run of its own.
FW_GROUP_KERNEL(sum_waves_at_nodes, Index group, BandsArgs args, Index points, Index run_count, FW_IN(FixedWave) waves,
                FW_IN(int) cells, FW_IN(int) run_starts, FW_OUT(float) rows) {
  const int each = points_per_block(args.lattice);
  const Index all_runs = run_count * each;
  const Index realisation = group / groups_for_runs(run_count, args.lattice);
  const Index first = group % groups_for_runs(run_count, args.lattice) * runs_per_lane * FW_LANES;
  LaneRuns runs[runs_per_lane];
  FW_UNROLL_ON_GPU for (Index r = 0; r < runs_per_lane; ++r) {
    FW_EACH_LANE {
      const int own = (int)min(first + r * FW_LANES + lane, all_runs - 1);
      begin_run(&runs[r], slot, args.lattice, cells[run_starts[own / each]], own % each);
    }
  }
  for (int line = 0; line < args.lines; ++line) {
    const FixedWave wave = waves[realisation * args.lines + line];
    FW_UNROLL_ON_GPU for (int r = 0; r < runs_per_lane; ++r) {
      FW_EACH_LANE {
        add_wave(&runs[r], slot, &wave);
      }
    }
  }
  FW_UNROLL_ON_GPU for (Index r = 0; r < runs_per_lane; ++r) {
    FW_EACH_LANE {
      if (first + r * FW_LANES + lane >= all_runs) continue;
      const int own = (int)(first + r * FW_LANES + lane);
      store_run(&runs[r], slot, args.lattice.cells.x, cells, run_starts[own / each], run_starts[own / each + 1], each,
                rows + realisation * points + own % each);
    }
  }
}

FW_KERNEL(add_nugget, Index item, BandsArgs args, Index points, int quads, FW_IN(int) cells, FW_OUT(float) rows) {
  const int each = points_per_block(args.lattice);
  const Index node = ravel(lattice_node(args.lattice, cells[(int)item / each], (int)item % each),
                           args.lattice.cells * args.lattice.per_block);
  for (Index quad = 0; quad < quads; ++quad)
    store_quad(rows, points, quad, item,
               with_nugget(args, load_quad(rows, points, quad, item), draw_for_node, quad, node));
}

}  // namespace fieldwalk::geo
