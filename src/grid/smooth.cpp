#include "grid/smooth.h"

#include "compute/interleaved.shared.h"
#include "compute/launch.h"
#include "grid/smooth.kernel.h"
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

}  // namespace

Volume smooth(const Volume& volume, Vec3d sigma) {
  Device& device = volume.values.device();
  const Int3 size = volume.grid.size;
  Buffer<float> values = volume.values.clone();
  for (int axis = 0; axis < 3; ++axis) {
    if (component(sigma, axis) <= 0) continue;
    const auto weights = upload(device, gaussian_weights(component(sigma, axis)));
    Buffer<float> smoothed(device, values.size());
    launch(device, convolve_axis, size, size, unit_step(axis), static_cast<int>(weights.size()) - 1, weights, values,
           smoothed);
    values = std::move(smoothed);
  }
  return {volume.grid, std::move(values)};
}

Volume shrink(const Volume& volume, const Grid& grid) {
  // A voxel is taken to be blurred by half its width already.
  const Matrix3 steps = (volume.grid.to_index() * grid.to_world).linear;
  const auto missing_blur = [](Vec3d step) { return dot(step, step) > 1.1 ? 0.5 * sqrt(dot(step, step) - 1) : 0; };
  return resample(smooth(volume, {missing_blur(steps.x), missing_blur(steps.y), missing_blur(steps.z)}), grid);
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
  for (int axis = 0; axis < 3; ++axis) {
    const int length = component(field.grid.size, axis);
    const LineArgs args{field.values.size() / length, voxel_index(field.grid.size, unit_step(axis)), length,
                        couplings_[axis], axis == 0 ? 1 : 0};
    Buffer<float> scratch(device, interleaved_size(args.lines, length));
    launch(device, diffuse_lines, ceil_div(args.lines, FW_LANES), args, pivots_[axis], field.values, scratch,
           mean.values);
  }
  return mean;
}

}  // namespace fieldwalk
