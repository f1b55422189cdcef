#include "geo/kriging/kriging_system.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "compute/stage.h"
#include "geo/domain/tiling.h"
#include "geo/kriging/cokriging.kernel.h"
#include "geo/kriging/kriging.kernel.h"
#include "geo/kriging/neighbour_sets.h"

namespace fieldwalk::geo {
namespace {

std::vector<Vec3d> offsets_in_block(const Support& support) {
  std::vector<Vec3d> offsets(support.points());
  for (int point = 0; point < support.points(); ++point)
    offsets[point] = multiply(support.axes, offset_in_block(support.size, support.discretisation, point));
  return offsets;
}

/// Enough to fill the device, if their scratch memory fits.
Index groups_for(Device& device, Index targets, Index doubles_each) {
  const Index max_groups = min<Index>(Index{2} * device.info().resident_groups, ceil_div(targets, FW_LANES));
  return clamp<Index>(2 * tile_bytes(device) / (max<Index>(1, doubles_each) * Index{sizeof(double)}), 1, max_groups);
}

Buffer<float> counts_of(const Neighbours& neighbours) {
  Buffer<float> counts(neighbours.targets.device(), neighbours.targets.size());
  launch(counts.device(), count_neighbours, counts.size(), neighbours.nearest.k, neighbours.nearest.indices, counts);
  return counts;
}

template <class T>
Buffer<T> view_of(const Buffer<T>& buffer) {
  return buffer.size() > 0 ? buffer.front(buffer.size()) : Buffer<T>();
}

}  // namespace

KrigingSystem::KrigingSystem(Device& device, Monitor& monitor, const Variogram& variogram, Drift drift)
    : monitor_(monitor), variogram_(stabilised(variogram, monitor)), drift_(std::move(drift)) {
  std::vector<CovarianceTerm> terms;
  const int variables = variogram.variables();
  for (int pair = 0; pair < variables * variables; ++pair)
    std::ranges::copy(variogram.terms(pair / variables, pair % variables), std::back_inserter(terms));
  terms_ = upload(device, terms);
}

bool KrigingSystem::suits_tuned_kernel() const {
  const auto is_common = [](const Structure& structure) { return structure.model < common_models; };
  return variogram_.variables() == 1 && !drift_.has_trend() && !variogram_.orientations &&
         std::ranges::all_of(variogram_.structures, is_common);
}

Kriged KrigingSystem::solve_general(std::span<const Neighbours* const> neighbours, const CokrigingData& data,
                                    const Support& support, const TargetDetails& details, int min_samples) const {
  Device& device = terms_.device();
  return timed_stage(device, monitor_, "kriging", [&] {
    const Neighbours& first = *neighbours.front();
    const int variables = variogram_.variables();
    CokrigingArgs args{.axes = support.axes,
                       .size = support.size,
                       .parts = support.discretisation,
                       .targets = first.targets.size(),
                       .variables = variables,
                       .terms = static_cast<int>(variogram_.structures.size()),
                       .monomials = static_cast<int>(drift_.monomials.size()),
                       .covariates = static_cast<int>(drift_.external.size()),
                       .min_samples = min_samples};
    const Index results = args.targets * variables;
    Kriged kriged{.variances = {device, results}, .samples = {device, results}};
    Buffer<int> lists = view_of(first.nearest.indices);
    std::vector<VariableRows> rows;
    std::vector<double> nuggets;
    for (int v = 0; v < variables; ++v) {
      const Nearest& own = neighbours[v]->nearest;
      const Index start = neighbours[v] == &first ? 0 : lists.size();
      if (start > 0) lists = joined(lists, own.indices);
      const Buffer<float> counts = counts_of(*neighbours[v]);
      kriged.samples.copy_from(counts, 0, args.targets, v * args.targets);
      const int end = args.rows + whole_panels(static_cast<int>(reduce(counts, Reduction::max)));
      rows.push_back({start, drift_.known_mean(v), block_variance(support, v), data.firsts[v], own.k,
                      std::exchange(args.rows, end), end});
      for (int other = 0; other < variables; ++other) nuggets.push_back(variogram_.nugget(v, other));
    }
    if (!device.info().is_gpu && variables > 1 && std::ranges::count(neighbours, &first) == variables)
      args.shared_rows = rows.front().end_row;
    args.sides = whole_panels(variables + 1 + drift_functions(args));
    args.groups = groups_for(device, args.targets, cokriging_scratch_size(args));
    if (data.values.size() > 0) {
      kriged.values = {device, results};
      kriged.slopes = {device, results};
    } else {
      kriged.weights = {device, lists.size()};
    }
    const Buffer<VariableRows> layout = upload(device, rows);
    launch(device, find_target_variances, results, args, layout, terms_, details.sizes, first.frames, kriged.variances);
    kriged.target_variances = kriged.variances.clone();
    Buffer<double> scratch(device, args.groups * cokriging_scratch_size(args));
    launch(device, solve_cokriging, args.groups, args, layout, terms_, upload(device, nuggets),
           upload(device, drift_.monomials), data.positions, data.values, data.errors, data.covariates, first.targets,
           details.sizes, first.frames, details.covariates, lists, scratch, kriged.values, kriged.variances,
           kriged.slopes, kriged.weights);
    return kriged;
  });
}

std::vector<Kriged> KrigingSystem::cokrige(std::span<const Neighbours* const> neighbours, const CokrigingData& data,
                                           const Support& support, const TargetDetails& details,
                                           int min_samples) const {
  std::vector<Kriged> each;
  if (suits_tuned_kernel() && data.errors.size() == 0 && details.sizes.size() == 0) {
    each.push_back(estimate(*neighbours.front(), data.values, support, min_samples));
    return each;
  }
  const Kriged all = solve_general(neighbours, data, support, details, min_samples);
  const Index count = neighbours.front()->targets.size();
  for (Index first = 0; first < all.values.size(); first += count) {
    each.push_back({.values = slice(all.values, first, count),
                    .variances = slice(all.variances, first, count),
                    .samples = slice(all.samples, first, count),
                    .slopes = slice(all.slopes, first, count),
                    .target_variances = slice(all.target_variances, first, count)});
  }
  return each;
}

void KrigingSystem::solve(KrigingArgs args, const std::vector<Vec3d>& target_points, const Neighbours& neighbours,
                          const Buffer<double>& values, Kriged& kriged) const {
  Device& device = terms_.device();
  timed_stage(device, monitor_, "kriging", [&] {
    const Index targets = neighbours.targets.size();
    args.k = neighbours.nearest.k;
    kriged.variances = {device, targets};
    kriged.samples = counts_of(neighbours);
    args.nugget = variogram_.nugget();
    args.sill = variogram_.sill();
    args.terms = static_cast<int>(terms_.size());
    args.target_points = static_cast<int>(target_points.size());
    args.rows = whole_panels(static_cast<int>(reduce(kriged.samples, Reduction::max)));
    const bool shares = neighbours.may_repeat && targets > 0;
    const NeighbourSets sets =
        shares ? find_neighbour_sets(neighbours.nearest, targets, kriged.weights.size() > 0) : NeighbourSets{};
    args.sets = shares ? sets.order.size() : targets;
    args.groups = groups_for(device, args.sets, scratch_size(args.rows));
    Buffer<double> scratch(device, args.groups * scratch_size(args.rows));
    launch(device, solve_kriging, args.groups, args, terms_, upload(device, target_points), neighbours.positions,
           values, neighbours.targets, shares ? sets.lists : neighbours.nearest.indices, sets.ranks, sets.members,
           sets.starts, sets.order, kriged.samples, scratch, kriged.values, kriged.variances, kriged.slopes,
           kriged.weights);
  });
}

double KrigingSystem::block_variance(const Support& support, int variable) const {
  if (support.points() == 1) return variogram_.sill(variable, variable);
  const std::vector<CovarianceTerm> terms = variogram_.terms(variable, variable);
  return mean_covariance_in_block(terms.data(), static_cast<int>(terms.size()), support.axes, support.size,
                                  support.discretisation);
}

Kriged KrigingSystem::estimate(const Neighbours& neighbours, const Buffer<double>& values, const Support& support,
                               int min_samples) const {
  if (!suits_tuned_kernel())
    return solve_general(std::array{&neighbours}, {view_of(neighbours.positions), view_of(values)}, support, {},
                         min_samples);
  Device& device = terms_.device();
  Kriged kriged{.values = {device, neighbours.targets.size()}, .slopes = {device, neighbours.targets.size()}};
  solve({.target_variance = block_variance(support),
         .mean = drift_.known_mean(0),
         .min_samples = min_samples,
         .is_ordinary = drift_.monomials.empty() ? 0 : 1},
        offsets_in_block(support), neighbours, values, kriged);
  return kriged;
}

Kriged KrigingSystem::simple_weights(const Neighbours& neighbours) const {
  if (!suits_tuned_kernel()) return solve_general(std::array{&neighbours}, {view_of(neighbours.positions)}, {}, {}, 0);
  Kriged kriged{.weights = {terms_.device(), neighbours.nearest.indices.size()}};
  solve({.target_variance = variogram_.sill()}, {Vec3d{}}, neighbours, {}, kriged);
  return kriged;
}

}  // namespace fieldwalk::geo
