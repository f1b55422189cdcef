#include "image/optimiser/demons.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "grid/field.h"
#include "grid/smooth.h"
#include "grid/warp.h"
#include "image/optimiser/demons.kernel.h"
#include "image/quality/quality.h"

namespace fieldwalk::image {
namespace {

constexpr int demons_levels = 3;

/// Each level doubles the finest spacing. Thick slices are merged only once the other axes have caught up.
double level_spacing(const Grid& grid, int level) {
  const Vec3d spacing = grid.spacing();
  return std::ldexp(smallest_component(spacing), level);
}

/// Both scans' features on one grid.
struct DemonsLevel {
  Volume region;
  Channels fixed, moving;
};

/// Adds the mean of the channels' forces, and returns the sum of their squared differences. `squares` is scratch.
double add_forces(const DemonsLevel& level, double spacing_squared, Field& velocity, Volume& squares) {
  const Field flow = exponentiate(velocity);
  double sum = 0;
  for (std::size_t channel = 0; channel < level.moving.size(); ++channel) {
    const Volume warped = warp(level.moving[channel], flow);
    in_tiles(
        {squares.grid, {1, 1, 1}},
        {reading(level.fixed[channel]), reading(warped), reading(level.region), updating(velocity), writing(squares)},
        [&](const Tile& tile, auto&... buffers) {
          launch(squares.values.device(), add_demons_force, tile.size, tile.map,
                 static_cast<float>(1 / spacing_squared), 1 / static_cast<float>(level.moving.size()), buffers...);
        });
    sum += reduce(squares, Reduction::sum);
  }
  return sum;
}

void iterate_demons(const StageContext& context, const DemonsLevel& level, int levels_done, Field& velocity,
                    std::vector<double>& history) {
  constexpr int max_iterations = 100;
  constexpr int patience = 5;
  constexpr double tolerance = 0.005;
  constexpr double diffusion_time = 0.5;  // Of each iteration, in squared voxels.
  const Grid& grid = level.region.grid;
  const double spacing_squared = dot(grid.spacing(), grid.spacing()) / 3;
  const Diffusion diffuse(context.device, grid, diffusion_time * context.settings.smoothness * spacing_squared);
  Volume squares = unset_volume(context.device, grid);
  double first = 0;
  double best = INFINITY;
  for (int iteration = 0, stalled = 0; iteration < max_iterations && stalled < patience; ++iteration) {
    const double cost = add_forces(level, spacing_squared, velocity, squares);
    velocity = diffuse(velocity);
    if (iteration == 0) first = cost;
    history.push_back(cost / first);
    stalled = cost < (1 - tolerance) * best ? 0 : stalled + 1;
    if (stalled == 0) best = cost;
    context.monitor.progress("registering",
                             (levels_done + static_cast<double>(iteration) / max_iterations) / demons_levels);
  }
}

Volume demons_input(const Problem& problem, const PreparedScan& scan) {
  if (!problem.metric.needs_common_window()) return copy_of(scan.windowed);
  return windowed(scan.windowed, common_window(problem.fixed.scan().window, problem.moving.window));
}

/// `moving` has been warped by the start, so it lies in the fixed space. Returns the velocity.
Field demons_pyramid(const StageContext& context, const Problem& problem, const Volume& moving,
                     std::vector<double>& history) {
  const PreparedScan& scan = problem.fixed.scan();
  const Volume mask = scan.mask_on(context.device, moving.grid);
  const Volume fixed = demons_input(problem, scan);
  Field velocity;
  for (int done = 0; done < demons_levels; ++done) {
    const double spacing = level_spacing(fixed.grid, demons_levels - 1 - done);
    const Grid grid = fixed.grid.coarsened(spacing);
    velocity = done == 0 ? zero_field(context.device, grid) : resample(velocity, grid);
    const auto features = [&](const Volume& values, const Window& window) {
      return problem.metric.as_squared_differences().features(
          context, {shrink(values, grid), spacing, window, transpose(grid.to_world.linear)});
    };
    // The blur takes in the mask's wall, which has the strongest edge.
    const DemonsLevel level{smooth(shrink(mask, grid), {1, 1, 1}), features(fixed, scan.window),
                            features(moving, problem.moving.window)};
    iterate_demons(context, level, done, velocity, history);
  }
  context.monitor.progress("registering", 1);
  return velocity;
}

/// The flow and then the start. Each may keep from folding, and yet their samples together might not.
Field compose_without_folding(const StageContext& context, Field& velocity, const Field& start) {
  constexpr float damping = 0.8f;
  for (int attempt = 0;; ++attempt) {
    Field field = compose(resample(exponentiate(velocity), start.grid), start);
    if (min_jacobian(field) > 0.01 || attempt == 20) {
      if (attempt > 0)
        context.monitor.warn(fmt::format("the refinement was scaled by {:.2f}, so that the field does not fold",
                                         std::pow(damping, attempt)));
      return field;
    }
    scale(velocity, damping);
  }
}

}  // namespace

Solution demons(const StageContext& context, const Problem& problem) {
  const PreparedScan& fixed = problem.fixed.scan();
  // It is made anew each time, so that the levels have its memory.
  const auto start = [&](const Grid& grid) { return problem.start.displacements(context.device, grid); };
  const Volume moving =
      context.timed("warp", [&] { return warp(demons_input(problem, problem.moving), start(fixed.windowed.grid)); });
  Solution solution;
  Field velocity =
      context.timed("diffeomorphic", [&] { return demons_pyramid(context, problem, moving, solution.history); });
  solution.transform = std::make_unique<DenseTransform>(context.timed(
      "concatenation", [&] { return compose_without_folding(context, velocity, start(fixed.image.grid)); }));
  return solution;
}

}  // namespace fieldwalk::image
