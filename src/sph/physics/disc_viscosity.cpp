// The viscosity of an accretion disc (Shakura and Sunyaev 1973) as a term of the step.
#include "compute/launch.h"
#include "sph/physics/disc_viscosity.kernel.h"
#include "sph/physics/term.h"

namespace fieldwalk::sph {
namespace {

class DiscViscosity : public Term {
 public:
  void compute(Step& step) override {
    if (!step.halo) return;
    const Bodies& gas = step.halo->bodies();
    const SortedGas& sorted = step.halo->sorted();
    const Tree& tree = gas.tree;
    const Settings& settings = step.model.settings;
    step.timed("viscosity", [&] {
      const auto [frequencies_squared] = step.halo->extended(step.orbital_frequencies_squared());
      Buffer<float> strengths(step.device, tree.points.size());
      launch(step.device, weigh_viscosities, strengths.size(), static_cast<float>(settings.disc_alpha.value_or(0)),
             tree.order, sorted.particles, frequencies_squared, strengths);
      launch_walk(sum_friction, gas, step.model.period(), sorted.reaches, shape_of(settings), sorted.particles,
                  strengths, step.rates(), step.max_timesteps());
    });
  }
};

}  // namespace

std::unique_ptr<Term> disc_viscosity(const Model& model, const Layout& /*layout*/) {
  return model.settings.disc_alpha ? std::make_unique<DiscViscosity>() : nullptr;
}

}  // namespace fieldwalk::sph
