#include "sph/halo.h"

#include "compute/launch.h"
#include "sph/domain.kernel.h"

namespace fieldwalk::sph {
namespace {

/// Returns whether any reach had to grow.
bool widen(Buffer<float>& reaches, const Buffer<float>& supports) {
  auto was_short = Buffer<int>::zeros(reaches.device(), 1);
  launch(reaches.device(), widen_reaches, reaches.size(), supports, reaches, was_short);
  return was_short.read(0) != 0;
}

}  // namespace

/// A pair acts if either particle reaches the other.
Route Halo::select(std::span<const Node> nodes, const Buffer<float>& reaches) const {
  const Tree& tree = own_.bodies.tree;
  const HostArray<float> node_reaches = node_maxima(tree, gather(reaches, tree.order)).download();
  const Period period = period_of(settings_, units_);
  std::vector<Vec3d> shifts(period.images);
  for (int image = 0; image < period.images; ++image) shifts[image] = image_shift(period, image);
  const auto is_near = [&](int at, const Region& region) {
    const double reach = max(region.need, node_reaches[at]);
    return region.gap_squared(centre_of(nodes[at]), to_vec3d(unpack(nodes[at].extent))) < reach * reach;
  };
  return select_for_ranks(own_.ranks, tree, nodes, own_.regions(reaches), shifts, is_near).points;
}

Density Halo::density(Density guess) {
  if (own_.ranks.is_alone()) return density_of(own_.bodies, settings_, units_, std::move(guess));
  const Index count = own_.size();
  const HostArray<Node> nodes = own_.bodies.tree.nodes.download();
  if (guess.supports.size() == 0)
    guess = first_guess(build_tree(own_.positions.front(count), FW_LANES, own_.outline.frame), settings_);
  auto reaches = Buffer<float>::zeros(own_.device(), count);
  widen(reaches, guess.supports);
  do {
    all_ = {};
    Route& route = route_.emplace(select(nodes, reaches));
    const Buffer<Vec3d> positions = route.extend(own_.positions.front(count));
    all_ = own_.with_others(positions, route.extend(own_.masses.front(count)));
    const Density solved =
        density_of(all_, settings_, units_,
                   {guess.supports.clone(copies()), guess.densities.clone(copies()), guess.omegas.clone(copies())},
                   own_.outline.extent);
    guess = {slice(solved.supports, 0, count), slice(solved.densities, 0, count), slice(solved.omegas, 0, count)};
  } while (own_.ranks.any(widen(reaches, guess.supports)));
  return guess;
}

Buffer<GasRates> Halo::rates(const Flow& flow, Buffer<int>& is_woken) {
  if (!route_) return gas_rates_of(own_.bodies, flow, settings_, units_, is_woken);
  Route& route = *route_;
  const Density density{route.extend(flow.density.supports), route.extend(flow.density.densities),
                        route.extend(flow.density.omegas)};
  Buffer<int> flags = joined(is_woken, Buffer<int>::zeros(own_.device(), copies()));
  Buffer<GasRates> result = gas_rates_of(
      all_,
      {density, route.extend(flow.motions), route.extend(flow.states), route.extend(flow.limits.front(own_.size()))},
      settings_, units_, flags);
  route.return_flags(flags, is_woken);
  return result;
}

}  // namespace fieldwalk::sph
