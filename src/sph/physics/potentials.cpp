// External potentials as a term of the step.
#include "sph/physics/potentials.h"

#include "compute/launch.h"
#include "sph/physics/potentials.kernel.h"
#include "sph/physics/term.h"

namespace fieldwalk::sph {
namespace {

static_assert(static_cast<int>(Potential::Type::uniform) == uniform_ball);

std::vector<ExternalPotential> potentials_of(const Model& model) {
  const Units& units = model.units;
  std::vector<ExternalPotential> potentials;
  potentials.reserve(model.settings.potentials.size());
  for (const Potential& given : model.settings.potentials) {
    potentials.push_back({vector_of(given.centre).value_or(Vec3d{}) / units.length,
                          vector_of(given.acceleration).value_or(Vec3d{}) / units.acceleration(),
                          model.G() * given.mass.value_or(0) / units.mass, given.scale.value_or(0) / units.length,
                          given.height.value_or(0) / units.length,
                          given.acceleration ? uniform_field : static_cast<int>(given.type)});
  }
  return potentials;
}

class ExternalPotentials : public Term {
 public:
  void compute(Step& step) override {
    const Period period = step.model.period();
    const auto accuracy = static_cast<float>(step.model.settings.step_accuracy);
    for (const ExternalPotential& potential : potentials_of(step.model)) {
      launch(step.device, add_external_field, step.count(), potential, period, accuracy, step.positions,
             step.fields[field::velocity], step.rates(), step.orbital_frequencies_squared(), step.max_timesteps());
      for (Sink& sink : step.sinks.all) {
        const ExternalField field = external_field(potential, period, accuracy, sink.position, sink.velocity);
        sink.acceleration += field.acceleration;
        step.sinks.max_timestep = min<double>(step.sinks.max_timestep, field.max_timestep);
      }
    }
  }

  void add_energy(EnergySums& sums) const override {
    for (const ExternalPotential& potential : potentials_of(sums.model))
      launch(sums.device, sum_external_energy, sums.partials, sums.partials, sums.count, potential, sums.model.period(),
             sums.fields[field::mass], sums.fields[field::position], sums.rows);
  }
};

}  // namespace

double external_potential_at(const Model& model, Vec3d position) {
  double sum = 0;
  for (const ExternalPotential& potential : potentials_of(model))
    sum += external_field(potential, model.period(), 1, position, {}).potential;
  return sum;
}

std::unique_ptr<Term> external_potentials(const Model& model, const Layout& /*layout*/) {
  return model.settings.potentials.empty() ? nullptr : std::make_unique<ExternalPotentials>();
}

}  // namespace fieldwalk::sph
