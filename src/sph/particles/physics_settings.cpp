#include "sph/particles/physics_settings.h"

#include "settings/value.h"

namespace fieldwalk::sph {
namespace {

void complete_sinks(Settings& settings, const ParticleSummary& summary) {
  settings.sinks = has_sinks(settings);
  require_setting(settings.sinks || !settings.accretion_radius, "accretion_radius",
                  fmt::format("needs {} or {}", Key{"sinks"}, Key{"sink_density"}));
  if (!settings.sinks) return;
  require_setting(!settings.box, "sinks", fmt::format("cannot be used in a periodic {}", Key{"box"}));
  require_setting(settings.gravity || !settings.sink_density, "sink_density",
                  fmt::format("needs self-gravity, which {} turns off", Key{"no_gravity"}));
  require_setting(settings.sink_density || summary.layout.totals[sink_type] > 0, "sinks",
                  fmt::format("finds no particles of type 5; to let sinks form, give {}", Key{"sink_density"}));
  if (settings.accretion_radius) return;
  settings.accretion_radius = softening_of(settings, sink_type);
  if (!settings.sink_density || summary.gas_mass == 0) return;
  const double particle_mass = summary.gas_mass / static_cast<double>(summary.layout.totals[0]);
  settings.accretion_radius =
      cbrt(settings.neighbours.value_or(0) * particle_mass / (4 * FW_PI / 3 * *settings.sink_density));
}

void check_potential(const Potential& potential, const KeyPath& path) {
  using enum Potential::Type;
  const bool is_field = potential.type == uniform && potential.acceleration;
  const auto require_if = [&](bool is_needed, bool is_given, const char* key) {
    require_setting(
        is_given || !is_needed, path / key,
        potential.type == uniform ? "is missing; give an acceleration, or a mass and a scale" : "is missing");
    require_setting(is_needed || !is_given, path / key, "has no meaning for this type of potential");
  };
  require_if(!is_field, potential.mass.has_value(), "mass");
  require_if(!is_field && potential.type != point_mass, potential.scale.has_value(), "scale");
  require_if(potential.type == miyamoto_nagai, potential.height.has_value(), "height");
  require_if(is_field, potential.acceleration.has_value(), "acceleration");
}

void require_orbits(const Settings& settings, const KeyPath& path) {
  const bool has_centre =
      std::ranges::any_of(settings.potentials, [](const Potential& own) { return own.mass.has_value(); });
  require_setting(has_centre || settings.sinks, path,
                  fmt::format("needs {} or one of the {}, from which to take the orbital frequency", Key{"sinks"},
                              Key{"potentials"}));
}

void check_cooling(const Settings& settings, const v1::sph::Cooling& cooling) {
  const KeyPath path("cooling");
  require_setting(settings.eos == Eos::adiabatic, path, fmt::format("needs {} adiabatic", Key{"eos"}));
  if (cooling.beta) return require_orbits(settings, path / "beta");
  const std::vector<double>& energies = cooling.internal_energy;
  require_setting(energies.size() > 1, path, "needs a table of two rows or more, or beta");
  require_setting(cooling.rate.size() == energies.size(), path / "rate", "must have a value for each internal_energy");
  require_setting(std::ranges::adjacent_find(energies, std::greater_equal()) == energies.end(),
                  path / "internal_energy", "must rise from each value to the next");
}

}  // namespace

void complete_physics(Settings& settings, const ParticleSummary& summary) {
  complete_sinks(settings, summary);
  for (std::size_t i = 0; i < settings.potentials.size(); ++i)
    check_potential(settings.potentials[i], KeyPath("potentials")[i]);
  if (settings.disc_alpha) require_orbits(settings, "disc_alpha");
  if (settings.cooling) check_cooling(settings, *settings.cooling);
  if (!settings.turbulence) return;
  require_setting(settings.box.has_value(), "turbulence", fmt::format("needs a periodic {}", Key{"box"}));
  const auto [lowest, highest] = settings.turbulence->wavenumbers;
  require_setting(std::ceil(lowest) <= highest, KeyPath("turbulence") / "wavenumbers",
                  "must have a whole number between them, and the lower first");
}

}  // namespace fieldwalk::sph
