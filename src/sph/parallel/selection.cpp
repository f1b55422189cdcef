#include "sph/parallel/selection.h"

#include "compute/launch.h"
#include "sph/parallel/domain.kernel.h"
#include "sph/parallel/selection.kernel.h"

namespace fieldwalk::sph {
namespace {

/// The needs are in the tree's order, and negative for points that are no targets. Either may be empty.
std::vector<RegionBatch> regions_of(const Tree& tree, Index parts, const Buffer<float>& opening_tolerances,
                                    const Buffer<float>& reaches) {
  const Buffer<int> outline = outline_of(tree, parts);
  const auto maxima = [&](const Buffer<float>& needs) {
    return needs.size() > 0 ? gather(node_maxima(tree, needs), outline).download()
                            : HostArray<float>(outline.size(), -1);
  };
  const HostArray<float> opening_tolerance = maxima(opening_tolerances);
  const HostArray<float> reach = maxima(reaches);
  const HostArray<Node> nodes = gather(tree.nodes, outline).download();
  std::vector<RegionBatch> batches;
  int count = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (max(opening_tolerance[i], reach[i]) < 0) continue;
    if (count % FW_LANES == 0) batches.emplace_back();
    RegionBatch& batch = batches.back();
    const Place centre = centre_place(nodes[i]);
    const Vec3 extent = unpack(nodes[i].extent);
    // The lanes past the last region repeat it.
    for (int lane = count++ % FW_LANES; lane < FW_LANES; ++lane) {
      for (int axis = 0; axis < 3; ++axis) {
        batch.high[axis][lane] = component(centre.high, axis);
        batch.low[axis][lane] = component(centre.low, axis);
        batch.extent[axis][lane] = component(extent, axis);
      }
      batch.opening_tolerance[lane] = opening_tolerance[i];
      batch.reach[lane] = reach[i];
    }
  }
  return batches;
}

/// Turns the counts of each rank's `parts` into their starts, and returns the sum for each rank.
std::vector<Index> counts_for_ranks(Buffer<int>& counts, int ranks, int parts) {
  exclusive_scan(counts);
  const HostArray<int> starts = gather(counts, sequence(counts.device(), ranks + 1, parts)).download();
  std::vector<Index> sums(ranks);
  for (int rank = 0; rank < ranks; ++rank) sums[rank] = starts[rank + 1] - starts[rank];
  return sums;
}

}  // namespace

Selection select_for_ranks(Communicator& comm, const Tree& tree, const PerRank<RegionBatch>& regions,
                           const Wants& wants) {
  Device& device = tree.device();
  std::vector<RegionBatch> of_others;
  std::vector<int> first_batches{0};
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank != comm.rank()) std::ranges::copy(regions.of(rank), std::back_inserter(of_others));
    first_batches.push_back(static_cast<int>(of_others.size()));
  }
  const Buffer<RegionBatch> batches = upload(device, of_others);
  const Buffer<int> firsts = upload(device, first_batches);
  const Buffer<int> outline = outline_of(tree, max(4 * device.info().resident_groups / comm.size(), 16));
  const SelectionArgs args{wants.gravity, to_vec3(wants.sides), static_cast<int>(outline.size())};
  const Index groups = comm.size() * outline.size();
  auto point_starts = Buffer<int>::zeros(device, groups + 1);
  auto closed_starts = Buffer<int>::zeros(device, groups + 1);
  Buffer<int> points, closed;
  const Moments none;
  const Moments& moments = wants.moments != nullptr ? *wants.moments : none;
  const auto walk = [&] {
    launch(device, select_nodes, groups, args, tree.nodes, tree.order, outline,
           wants.node_reaches != nullptr ? *wants.node_reaches : none.widest, moments.poles, moments.third_moment_bound,
           moments.widest, moments.narrowest, firsts, batches, point_starts, closed_starts, points, closed);
  };
  walk();
  std::vector<Index> point_counts = counts_for_ranks(point_starts, comm.size(), args.parts);
  std::vector<Index> closed_counts = counts_for_ranks(closed_starts, comm.size(), args.parts);
  points = {device, std::reduce(point_counts.begin(), point_counts.end())};
  closed = {device, std::reduce(closed_counts.begin(), closed_counts.end())};
  walk();
  return {{comm, std::move(points), std::move(point_counts)}, {comm, std::move(closed), std::move(closed_counts)}};
}

PerRank<RegionBatch> LocalParticles::regions(const Buffer<float>& opening_tolerances,
                                             const Buffer<float>& reaches) const {
  const auto in_order = [&](const Buffer<float>& needs) {
    Buffer<float> sorted(device(), needs.size() > 0 ? positions.size() : 0);
    launch(device(), sort_needs, sorted.size(), size(), domain_tree.tree.order, is_active, needs, sorted);
    return sorted;
  };
  // Finer regions would ask for a little less, but every rank gets every region.
  const Index parts = clamp(8192 / comm.size(), 32, 512);
  return comm.all_gather_v<RegionBatch>(
      regions_of(domain_tree.tree, parts, in_order(opening_tolerances), in_order(reaches)));
}

Bodies LocalParticles::with_others(const Buffer<Vec3d>& all_positions, const Buffer<float>& all_masses) const {
  Buffer<float> is_target(device(), all_positions.size());
  launch(device(), mark_targets, is_target.size(), size(), is_active, is_target);
  // In the curve's frame its cells end where the domain does, and are those that one rank would have.
  Bodies all = bodies_in(build_tree(all_positions, FW_LANES, domain_tree.frame), all_masses, is_target);
  all.target_count = bodies.target_count;
  return all;
}

}  // namespace fieldwalk::sph
