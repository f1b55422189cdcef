#include "sph/hydro/hydro.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "sph/hydro/density.kernel.h"
#include "sph/hydro/high_order.kernel.h"
#include "sph/hydro/plain_hydro.kernel.h"
#include "sph/hydro/pressure.kernel.h"

namespace fieldwalk::sph {
namespace {

PressureArgs pressure_args(const Model& model) {
  const Settings& settings = model.settings;
  const auto conductivity = static_cast<float>(settings.eos == Eos::adiabatic ? settings.conductivity : 0);
  // Under gravity a difference in pressure may be at rest, so it cannot drive the conduction.
  return {shape_of(settings),
          static_cast<float>(settings.beta),
          settings.gravity ? 0 : conductivity,
          settings.gravity ? conductivity : 0,
          static_cast<float>(cbrt(settings.neighbours.value_or(0) / (4 * FW_PI / 3))),
          static_cast<float>(model.hubble_rate())};
}

}  // namespace

Density first_guess(const Tree& gas, const Settings& settings) {
  Device& device = gas.device();
  const Index count = gas.points.size();
  Density guess{{device, count}, {device, count}, {device, count}};
  launch(device, guess_smoothing_lengths, count, static_cast<float>(settings.neighbours.value_or(0)), gas.nodes,
         gas.order, guess.smoothing_lengths);
  return guess;
}

Density density_of(const Bodies& gas, const Model& model, Density guess, float extent, NeighbourLists* lists) {
  const Settings& settings = model.settings;
  const Tree& tree = gas.tree;
  Device& device = tree.device();
  const Period period = model.period();
  // The caps meet piles of coincident particles and systems of too few.
  const DensityArgs args{shape_of(settings),
                         static_cast<float>(settings.neighbours.value_or(0)),
                         shortest_smoothing_length,
                         settings.box ? 0.499f * static_cast<float>(smallest_component(period.sides)) : 8 * extent,
                         settings.box.has_value(),
                         settings.scheme == Scheme::high_order};
  if (guess.smoothing_lengths.size() == 0) guess = first_guess(tree, settings);
  if (model.walk == Walk::tuned) {
    Buffer<int> is_stale;
    if (lists != nullptr && lists->words > 0) is_stale = Buffer<int>::zeros(device, tree.points.size());
    // The last step of the solver is not walked, and may add 0.4 %.
    launch_walks(solve_listed_density, solve_density, gas, period, {.lists = lists}, args,
                 NeighbourLists::margin / 1.005f, guess.smoothing_lengths, guess.densities, guess.omegas, is_stale);
    if (lists != nullptr) lists->is_stale = std::move(is_stale);
  } else {
    launch(device, solve_density_plainly, tree.leaves.size() * FW_LANES, period, args, tree.nodes, tree.leaves,
           tree.order, gas.offsets_and_masses, gas.targets, guess.smoothing_lengths, guess.densities, guess.omegas);
  }
  return guess;
}

SortedGas sort_gas(const Bodies& gas, const GasMoment& moment, const Model& model) {
  const Tree& tree = gas.tree;
  Device& device = tree.device();
  const Index count = tree.points.size();
  SortedGas sorted{{device, count}, {{device, count + FW_LANES}}};
  launch(device, prepare_hydro, count + FW_LANES, count, model.eos(), shape_of(model.settings),
         model.settings.scheme == Scheme::high_order, tree.order, tree.points, moment.motions,
         moment.density.smoothing_lengths, moment.density.densities, moment.density.omegas, moment.softening_pressures,
         moment.states, moment.max_timestep, sorted.particles, sorted.reaches.of_bodies);
  sorted.reaches.of_nodes = node_maxima(tree, sorted.reaches.of_bodies);
  return sorted;
}

void update_gradients(Buffer<GasGradients>& gradients, const Bodies& gas, const SortedGas& sorted, const Model& model) {
  launch_walk(fit_gradients, gas, model.period(), {.lists = sorted.reaches.lists}, shape_of(model.settings),
              sorted.particles, gradients);
}

Buffer<GasRates> gas_rates_of(const Bodies& gas, const SortedGas& sorted, const Buffer<GasGradients>& gradients,
                              const Model& model, Buffer<int>& is_woken) {
  const Tree& tree = gas.tree;
  const Period period = model.period();
  const PressureArgs args = pressure_args(model);
  Buffer<GasRates> rates(tree.device(), tree.points.size());
  if (model.settings.scheme == Scheme::high_order) {
    launch_walk(sum_faces, gas, period, sorted.reaches, args, sorted.particles, gather(gradients, tree.order), rates,
                is_woken);
  } else if (model.walk == Walk::tuned) {
    launch_walks(sum_listed_pressure, sum_pressure, gas, period, sorted.reaches, args, sorted.particles, rates,
                 is_woken);
  } else {
    launch(tree.device(), sum_pressure_plainly, tree.leaves.size() * FW_LANES, period, args, tree.nodes,
           sorted.reaches.of_nodes, tree.leaves, tree.order, gas.offsets_and_masses, gas.targets, sorted.particles,
           sorted.reaches.of_bodies, rates, is_woken);
  }
  return rates;
}

Buffer<double> retained_energies(const DeviceFields& fields, const Model& model) {
  const Buffer<double>& integrated = fields[field::internal_energy];
  Buffer<double> retained(integrated.device(), integrated.size());
  launch(retained.device(), list_retained_energies, retained.size(), model.eos(), integrated, fields[field::gas_state],
         fields[field::position], retained);
  return retained;
}

}  // namespace fieldwalk::sph
