#include "grid/smooth.h"

#include "compute/interleaved.shared.h"
#include "compute/launch.h"
#include "grid/smooth.kernel.h"
#include "grid/tiles.h"
#include "grid/warp.h"

namespace fieldwalk {
namespace {

std::vector<float> gaussian_weights(double sigma) {
  std::vector<float> weights(1 + static_cast<int>(std::ceil(3 * sigma)), 1.0f);
  float total = 1;
  for (int step = 1; step < std::ssize(weights); ++step) {
    weights[step] = static_cast<float>(exp(-0.5 * step * step / (sigma * sigma)));
    total += 2 * weights[step];
  }
  for (float& weight : weights) weight /= total;
  return weights;
}

Int3 unit_step(int axis) {
  Int3 step{};
  component(step, axis) = 1;
  return step;
}

/// An axis whose weights are one or none is left as it is.
Volume convolve(const Volume& volume, int kind, const std::function<std::vector<float>(int axis)>& weights_along) {
  Device& device = volume.values.device();
  std::vector<std::pair<int, Buffer<float>>> passes;
  Int3 radii{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<float> weights = weights_along(axis);
    if (weights.size() <= 1 || component(volume.grid.size, axis) == 1) continue;
    passes.emplace_back(axis, upload(device, weights));
    component(radii, axis) = static_cast<int>(passes.back().second.size()) - 1;
  }
  if (passes.empty()) return {volume.grid, volume.values.clone()};
  Volume smoothed = unset_volume(device, volume.grid);
  in_tiles({volume.grid, radii, 1}, {reading(volume), writing(smoothed)},
           [&](const Tile& tile, auto& first, auto& last) {
             Buffer<float> between(device, passes.size() > 1 ? last.size() : 0);
             const Buffer<float>* from = &first;
             std::size_t left = passes.size();
             for (const auto& [axis, weights] : passes) {
               Buffer<float>& to = --left % 2 == 0 ? last : between;
               launch(device, convolve_axis, Index{tile.size.y} * tile.size.z, kind, tile.size, unit_step(axis),
                      component(radii, axis), weights, *from, to);
               from = &to;
             }
           });
  return smoothed;
}

/// The squared distance to the nearest 0, where that is within `radius`, among values that are otherwise larger.
Volume squared_distances(const Volume& seeds, double radius) {
  const Vec3d spacing = seeds.grid.spacing();
  return convolve(seeds, infimal_convolution, [&](int axis) {
    std::vector<float> squares;
    for (int step = 0; step * component(spacing, axis) <= radius; ++step)
      squares.push_back(static_cast<float>(std::pow(step * component(spacing, axis), 2)));
    return squares;
  });
}

}  // namespace

Volume smooth(const Volume& volume, Vec3d sigma) {
  return convolve(volume, ordinary_convolution, [&](int axis) { return gaussian_weights(component(sigma, axis)); });
}

Volume threshold(const Volume& volume, double level, float below, float otherwise) {
  Volume chosen = unset_volume(volume.values.device(), volume.grid);
  in_tiles({volume.grid}, {reading(volume), writing(chosen)}, [&](const Tile& /*tile*/, auto& from, auto& to) {
    launch(to.device(), choose_by_level, to.size(), static_cast<float>(level), below, otherwise, from, to);
  });
  return chosen;
}

Volume close_mask(const Volume& mask, double radius) {
  const auto far = static_cast<float>(2 * radius * radius);
  const Volume outside = threshold(squared_distances(threshold(mask, 0.5, far, 0), radius), radius * radius, far, 0);
  return threshold(squared_distances(outside, radius), radius * radius, 0, 1);
}

Volume shrink(const Volume& volume, const Grid& grid) {
  // A voxel is taken to be blurred by half its width already.
  const Matrix3 steps = (volume.grid.to_index() * grid.to_world).linear;
  const auto missing_blur = [](Vec3d step) { return dot(step, step) > 1.1 ? 0.5 * sqrt(dot(step, step) - 1) : 0; };
  const Vec3d sigma{missing_blur(steps.x), missing_blur(steps.y), missing_blur(steps.z)};
  if (sigma == Vec3d{}) return resample(volume, grid);
  if (!have_same_axes(volume.grid, grid)) return resample(smooth(volume, sigma), grid);
  // Each axis leaves fewer voxels for the next. Along the rows is slowest, and so comes last.
  Volume shrunk;
  for (const int axis : {2, 1, 0}) {
    const Volume& from = axis == 2 ? volume : shrunk;
    const Vec3d along = sigma * to_vec3d(unit_step(axis));
    shrunk = along == Vec3d{} ? resample_axis(from, grid, axis) : resample_axis(smooth(from, along), grid, axis);
  }
  return {grid, std::move(shrunk.values)};
}

Diffusion::Diffusion(Device& device, const Grid& grid, double time) {
  const Vec3d spacing = grid.spacing();
  for (int axis = 0; axis < 3; ++axis) {
    // Each axis does the whole step's diffusion, and the three results are averaged.
    const double coupling = 3 * time / std::pow(component(spacing, axis), 2);
    const int length = component(grid.size, axis);
    std::vector<float> pivots(length);
    double pivot = 0;
    for (int i = 0; i < length; ++i) {
      const int neighbours = (i > 0 ? 1 : 0) + (i + 1 < length ? 1 : 0);
      pivot = 1 / (1 + neighbours * coupling - coupling * coupling * pivot);
      pivots[i] = static_cast<float>(pivot);
    }
    couplings_[axis] = static_cast<float>(coupling);
    pivots_[axis] = upload(device, pivots);
  }
}

Field Diffusion::operator()(const Field& field) const {
  Device& device = field.values.device();
  Field mean = unset_field(device, field.grid);
  const auto solve = [&](int axis, Int3 size, const Buffer<float>& values, Buffer<float>& sum) {
    const int length = component(size, axis);
    const LineArgs args{values.size() / length, voxel_index(size, unit_step(axis)), length, couplings_[axis],
                        axis == 0 ? 1 : 0};
    Buffer<float> scratch(device, interleaved_size(args.lines, length));
    launch(device, diffuse_lines, ceil_div(args.lines, FW_LANES), args, pivots_[axis], values, scratch, sum);
  };
  // A line is solved whole, so the lines along z need other slabs than the rest.
  in_tiles({field.grid, {}, 3, {1, 1, 0}}, {reading(field), writing(mean)}, [&](const Tile& tile, auto&... buffers) {
    for (const int axis : {0, 1}) solve(axis, tile.size, buffers...);
  });
  in_tiles({field.grid, {}, 3, {0, 0, 1}}, {reading(field), updating(mean)},
           [&](const Tile& tile, auto&... buffers) { solve(2, tile.size, buffers...); });
  return mean;
}

}  // namespace fieldwalk
