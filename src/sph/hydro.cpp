#include "sph/hydro.h"

#include "compute/launch.h"
#include "sph/density.kernel.h"
#include "sph/pressure.kernel.h"

namespace fieldwalk::sph {

Density density_of(const Bodies& gas, double neighbours, Buffer<float> supports) {
  const Tree& tree = gas.tree;
  Device& device = tree.device();
  const Index count = tree.points.size();
  // The caps meet piles of coincident particles and systems of too few. Lengths here are near 1: see Units.
  const float diagonal = 2 * length(unpack(tree.nodes.read(0).extent));
  const DensityArgs args{static_cast<float>(neighbours), 1e-7f, max(4 * diagonal, 1.0f)};
  if (supports.size() == 0) {
    supports = {device, count};
    launch(device, guess_supports, count, args, tree.nodes, tree.order, supports);
  }
  Density density{std::move(supports), {device, count}, {device, count}};
  launch(device, solve_density, tree.leaves.size(), args, tree.nodes, tree.leaves, tree.order, gas.offsets_and_masses,
         density.supports, density.densities, density.omegas);
  return density;
}

GasRates gas_rates_of(const Bodies& gas, const Density& density, const Buffer<Vec4>& motions,
                      const Settings& settings) {
  const Tree& tree = gas.tree;
  Device& device = tree.device();
  const Index count = tree.points.size();
  Buffer<Fluid> fluids(device, count);
  Buffer<float> supports(device, count);
  launch(device, describe_fluid, count, static_cast<float>(settings.gamma), tree.order, motions, density.supports,
         density.densities, density.omegas, fluids, supports);
  GasRates rates{{device, count}, {device, count}, {device, count}};
  launch(device, sum_pressure, tree.leaves.size(), static_cast<float>(settings.viscosity), tree.nodes,
         node_maxima(tree, supports), tree.leaves, tree.order, gas.offsets_and_masses, fluids, supports, rates.rates,
         rates.divergences, rates.signal_speeds);
  return rates;
}

}  // namespace fieldwalk::sph
