#include "geo/kriging_system.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/kriging.kernel.h"

namespace fieldwalk::geo {
namespace {

Ellipsoid longest_ranges(const Variogram& variogram) {
  if (variogram.structures.empty()) return {};
  return std::ranges::max(variogram.structures, {}, [](const Structure& each) { return length(each.ranges.radii); })
      .ranges;
}

std::vector<Vec3d> offsets_in_block(const BlockGrid& grid) {
  const Lattice lattice = BlockGrid{{}, grid.cell, grid.count, grid.discretisation}.points();
  std::vector<Vec3d> offsets(points_per_block(lattice));
  for (int point = 0; point < std::ssize(offsets); ++point)
    offsets[point] = node_position(lattice, lattice_node(lattice, 0, point));
  return offsets;
}

/// The mean covariance of a block's points with each other. Each lag is taken once, with the count of its pairs.
double block_variance(const Variogram& variogram, const BlockGrid& grid) {
  const Lattice lattice = grid.points();
  if (points_per_block(lattice) == 1) return variogram.sill();
  const std::vector<CovarianceTerm> terms = variogram.terms();
  const Int3 lags = lattice.per_block * 2 - 1;
  const Vec3d parts = to_vec3d(lattice.per_block);
  double sum = 0;
  for (int i = 0; i < lags.x * lags.y * lags.z; ++i) {
    const Vec3d steps = to_vec3d(unravel(i, lags)) - (parts - 1.0);
    const Vec3d share = (parts - fabs(steps)) / (parts * parts);
    sum += share.x * share.y * share.z * covariance(terms, steps * lattice.step);
  }
  return sum;
}

}  // namespace

KrigingSystem::KrigingSystem(Device& device, Monitor& monitor, const Samples& samples, const Variogram& variogram,
                             const Search& search)
    : device_(device),
      monitor_(monitor),
      variogram_(stabilised(variogram, monitor)),
      least_(search.least),
      most_(static_cast<int>(min<Index>(search.most, samples.size()))),
      reach_(search.ellipsoid ? 1 : unlimited),
      terms_(upload(device, variogram.terms())),
      positions_(upload(device, samples.positions)),
      values_(upload(device, samples.values)),
      search_(positions_, search.ellipsoid.value_or(longest_ranges(variogram)).to_unit_ball()) {}

Buffer<int> KrigingSystem::search(const Buffer<Vec3d>& targets) const {
  return timed_stage(device_, monitor_, "search", [&] { return search_.find(targets, most_, reach_).indices; });
}

void KrigingSystem::solve(KrigingArgs args, const std::vector<Vec3d>& target_points, const Buffer<Vec3d>& targets,
                          Weights& weights, Estimates& estimates) const {
  timed_stage(device_, monitor_, "kriging", [&] {
    estimates.samples = {device_, targets.size()};
    launch(device_, count_neighbours, targets.size(), most_, weights.samples, estimates.samples);
    args.nugget = variogram_.nugget;
    args.sill = variogram_.sill();
    args.targets = targets.size();
    args.terms = static_cast<int>(terms_.size());
    args.target_points = static_cast<int>(target_points.size());
    args.k = most_;
    args.rows = whole_panels(static_cast<int>(reduce(estimates.samples, Reduction::max)));
    args.least_samples = least_;
    const Index group_bytes = max<Index>(1, scratch_size(args.rows)) * Index{sizeof(double)};
    const Index most_groups = min<Index>(device_.info().resident_groups, ceil_div(targets.size(), FW_LANES));
    args.groups = clamp<Index>(2 * tile_bytes(device_) / group_bytes, 1, most_groups);
    Buffer<double> scratch(device_, args.groups * scratch_size(args.rows));
    launch(device_, solve_kriging, args.groups, args, terms_, upload(device_, target_points), positions_, values_,
           targets, weights.samples, estimates.samples, scratch, estimates.values, estimates.variances,
           weights.weights);
  });
}

Estimates KrigingSystem::estimate(const Buffer<Vec3d>& centres, const BlockGrid& grid,
                                  std::optional<double> mean) const {
  Weights neighbours{most_, search(centres)};
  Estimates estimates{{device_, centres.size()}, {device_, centres.size()}};
  solve({.target_variance = block_variance(variogram_, grid), .mean = mean.value_or(0), .is_ordinary = mean ? 0 : 1},
        offsets_in_block(grid), centres, neighbours, estimates);
  return estimates;
}

Weights KrigingSystem::weigh(const Buffer<Vec3d>& points) const {
  Weights weights{most_, search(points), {device_, interleaved_size(points.size(), most_)}};
  Estimates none;
  solve({}, {Vec3d{}}, points, weights, none);
  return weights;
}

}  // namespace fieldwalk::geo
