#include "image/demons.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "grid/field.h"
#include "grid/grid_map.h"
#include "grid/smooth.h"
#include "grid/warp.h"
#include "image/demons.kernel.h"

namespace fieldwalk::image {
namespace {

/// Each level doubles the finest spacing. Thick slices are merged only once the other axes have caught up.
Grid level_grid(const Grid& grid, int level) {
  const Vec3d spacing = grid.spacing();
  const double wanted = std::ldexp(min(spacing.x, min(spacing.y, spacing.z)), level);
  Int3 size = grid.size;
  for (int axis = 0; axis < 3; ++axis) {
    int& voxels = component(size, axis);
    voxels = min(voxels, max(4, static_cast<int>(std::lround(voxels * component(spacing, axis) / wanted))));
  }
  return grid.resized(size);
}

void refine(Field& velocity, const Volume& fixed, const Volume& moving, const Volume& region,
            const DemonsSettings& settings, const std::function<void(double)>& report) {
  constexpr int patience = 5;
  constexpr double least_gain = 0.005;
  Device& device = fixed.values.device();
  const Grid& grid = fixed.grid;
  const double spacing_squared = dot(grid.spacing(), grid.spacing()) / 3;
  const Diffusion diffuse(device, grid, settings.alpha * spacing_squared);
  Buffer<float> squares(device, grid.voxels());
  double best = INFINITY;
  for (int iteration = 0, stalled = 0; iteration < settings.most_iterations && stalled < patience; ++iteration) {
    launch(device, add_demons_force, grid.size, map_between(grid, grid), static_cast<float>(1 / spacing_squared),
           fixed.values, warp(moving, exponentiate(velocity)).values, region.values, velocity.values, squares);
    velocity = diffuse(velocity);
    const double mismatch = reduce(squares, Reduction::sum);
    stalled = mismatch < (1 - least_gain) * best ? 0 : stalled + 1;
    if (stalled == 0) best = mismatch;
    report(static_cast<double>(iteration) / settings.most_iterations);
  }
}

}  // namespace

Field demons_velocity(Monitor& monitor, const Volume& fixed, const Volume& moving, const Volume& mask,
                      const DemonsSettings& settings) {
  Field velocity = zero_field(fixed.values.device(), level_grid(fixed.grid, settings.levels - 1));
  for (int level = settings.levels - 1; level >= 0; --level) {
    const Grid grid = level_grid(fixed.grid, level);
    velocity = resample(velocity, grid);
    // The blur takes in the lung's wall, which has the strongest edge.
    const Volume region = smooth(shrink(mask, grid), {1, 1, 1});
    refine(velocity, shrink(fixed, grid), shrink(moving, grid), region, settings, [&](double share) {
      monitor.progress("registering", (settings.levels - 1 - level + share) / settings.levels);
    });
  }
  monitor.progress("registering", 1);
  return velocity;
}

}  // namespace fieldwalk::image
