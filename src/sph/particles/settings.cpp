#include "sph/particles/settings.h"

#include "settings/schema.h"
#include "sph/gravity/force_split.shared.h"
#include "sph/particles/mesh.h"

namespace fieldwalk::sph {
namespace {

// Kernels take this choice as a plain number.
static_assert(static_cast<int>(SmoothingKernel::wendland2) == wendland2 &&
              static_cast<int>(SmoothingKernel::wendland4) == wendland4);

void require(bool holds, const std::string& key, double value, std::string_view rule) {
  if (!holds || !isfinite(value)) throw SettingError(key.c_str(), fmt::format("is {}, but must be {}", value, rule));
}

void check_box(const Settings& settings, double core_radius) {
  if (!settings.box) return;
  for (const double side : *settings.box) {
    if (!(side > 1e-12 * core_radius && side < 1e12 * core_radius))
      throw InputError("a side of the box is {}, but must be positive, and from 1e-12 to 1e12 of the system's size",
                       side);
  }
}

void complete_eos(Settings& settings, const ParticleSummary& summary) {
  const double gamma = adiabatic_index(settings);
  settings.gamma = gamma;
  require(gamma > 1, "gamma", gamma, fmt::format("above 1; for isothermal gas, give {} isothermal", Key{"eos"}));
  require_setting(!settings.sound_speed || settings.eos != Eos::adiabatic, "sound_speed",
                  fmt::format("needs {} isothermal or barotropic", Key{"eos"}));
  require_setting(!settings.critical_density || settings.eos == Eos::barotropic, "critical_density",
                  fmt::format("needs {} barotropic", Key{"eos"}));
  if (settings.eos == Eos::locally_isothermal) {
    require_setting(settings.sound_speed.has_value(), "eos",
                    fmt::format("locally-isothermal needs {}, at the reference radius", Key{"sound_speed"}));
    settings.sound_speed_slope = settings.sound_speed_slope.value_or(0.25);
    settings.reference_radius = settings.reference_radius.value_or(1);
  } else if (settings.sound_speed_slope || settings.reference_radius) {
    throw SettingError(settings.sound_speed_slope ? "sound_speed_slope" : "reference_radius",
                       fmt::format("needs {} locally-isothermal", Key{"eos"}));
  }
  if (settings.eos == Eos::adiabatic || summary.layout.totals[0] == 0) return;
  settings.sound_speed = settings.sound_speed.value_or(sqrt((gamma - 1) * summary.thermal_energy / summary.gas_mass));
  require(*settings.sound_speed > 0, "sound_speed", *settings.sound_speed, "positive");
  if (settings.eos != Eos::barotropic) return;
  const double core_density = 0.5 * summary.gas_mass / (4 * FW_PI / 3 * std::pow(summary.core.radius, 3));
  settings.critical_density = settings.critical_density.value_or(1000 * core_density);
  require(*settings.critical_density > 0, "critical_density", *settings.critical_density, "positive");
}

void complete_hydro(Settings& settings) {
  settings.kernel = kernel_of(settings);
  constexpr std::array usual_neighbours{64.0, 100.0, 200.0};
  // Under the high-order scheme, Wendland's C2 holds a body-centred lattice with 80, but lets it melt with 100.
  const bool holds_lattice = settings.scheme == Scheme::high_order && settings.kernel == SmoothingKernel::wendland2;
  const double neighbours = settings.neighbours.value_or(holds_lattice ? 80 : usual_neighbours[shape_of(settings)]);
  const double own = own_neighbours(shape_of(settings));
  require(neighbours >= std::ceil(own + 1), "neighbours", neighbours,
          fmt::format("at least {}, since a particle itself counts as {:.1f}", std::ceil(own + 1), own));
  settings.neighbours = neighbours;
  require(settings.min_alpha <= settings.alpha, "min_alpha", settings.min_alpha,
          fmt::format("from 0 to {}", Key{"alpha"}));
}

/// An error of 0.3 % in the density makes one of 1 % in the growth from redshift 100.
void check_mass(const Settings& settings, const Cosmology& cosmology, double density) {
  const double G = gravitational_constant(settings);
  const double ratio = density / mean_density(cosmology, G);
  require_setting(fabs(ratio - 1) < 3e-3, KeyPath("cosmology") / "omega_matter",
                  fmt::format("is {:g}, but the mass in the box makes it {:.4g}, with a hubble of {:g} and {} {:g}. "
                              "Check those and {}; {} {:.6g} would fit",
                              cosmology.omega_matter, cosmology.omega_matter * ratio, cosmology.hubble, Key{"G"}, G,
                              Key{"box"}, Key{"G"}, G / ratio));
}

/// This comes before gravity's defaults, since it has a softening of its own.
void complete_cosmology(Settings& settings, const ParticleSummary& summary) {
  if (!settings.cosmology) {
    require_setting(!settings.max_physical_softening, "max_physical_softening", "needs a cosmology");
    require_setting(!settings.min_temperature, "min_temperature", "needs a cosmology");
    return;
  }
  const Cosmology& cosmology = *settings.cosmology;
  const std::optional<Vec3d> box = vector_of(settings.box);
  if (!box) throw SettingError("cosmology", fmt::format("needs a periodic {}", Key{"box"}));
  require_setting(settings.gravity, "cosmology", fmt::format("needs gravity, which {} turns off", Key{"no_gravity"}));
  require_setting(settings.eos == Eos::adiabatic, "cosmology", fmt::format("needs {} adiabatic", Key{"eos"}));
  require_setting(settings.potentials.empty() && !settings.turbulence, "cosmology",
                  "cannot be used with potentials or turbulence");
  require_setting(!settings.min_temperature || settings.units, "min_temperature",
                  "needs units, and the particles' file has none; give units = { length = ..., mass = ..., speed = ... "
                  "} in centimetres, grams and seconds");
  if (!(summary.time > 0 && summary.time < 1e3))
    throw InputError("with a cosmology, Time is the scale factor, but the particles' is {:g}", summary.time);
  check_expansion(cosmology);
  const double volume = volume_of(*box);
  check_mass(settings, cosmology, summary.mass / volume);
  // Gas and dark matter come in pairs, so the most numerous type gives the spacing.
  settings.softening =
      settings.softening.value_or(cbrt(volume / static_cast<double>(std::ranges::max(summary.layout.totals))) / 30);
}

/// Initial conditions lie near a lattice, whose harmonics a mesh of nearly the same spacing would fold onto long waves.
/// With one an eighth finer, the first forces are 1 % off.
constexpr double cells_per_spacing = 1.5;

void complete_mesh(Settings& settings, const Layout& layout) {
  const std::optional<Vec3d> box = vector_of(settings.box);
  if (!box || !settings.gravity) return;
  const double shortest = smallest_component(*box);
  for (int type = 0; type < particle_types; ++type) {
    if (layout.totals[type] > 0 && softening_support * softening_of(settings, type) > shortest / 2)
      throw InputError("a softening of {:g} reaches over half the box's shortest side; give a smaller {}",
                       softening_of(settings, type), Key{"softening"});
  }
  // The short range must not meet a particle in two images.
  const double min_cells = std::ceil(2 * cells_in_range() * largest_component(*box) / shortest - 1e-9);
  require_setting(!settings.mesh || *settings.mesh >= min_cells, "mesh",
                  fmt::format("must be at least {:g} for a box of this shape", min_cells));
  const double cells = settings.mesh
                           ? *settings.mesh
                           : max(min_cells, cells_for(*box, std::ranges::max(layout.totals), cells_per_spacing));
  if (cells > 1e5)
    throw InputError("the box is too thin for periodic gravity, whose mesh would be {:g} cells long", cells);
  settings.mesh = static_cast<int>(cells);
}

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

/// The settings of gravity and of the gas must be complete.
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

}  // namespace

void complete_gravity(Settings& settings, Index count, double core_radius) {
  settings.G = gravitational_constant(settings);
  require(*settings.G > 0, "G", *settings.G, fmt::format("positive; {} turns gravity off", Key{"no_gravity"}));
  const double theta = settings.theta.value_or(0);
  require(theta >= 0 && theta < 1, "theta", theta, "at least 0 and below 1");
  const double spacing = core_radius * cbrt(4 * FW_PI / 3 / (0.5 * static_cast<double>(count)));
  settings.softening = settings.softening.value_or(spacing / 4);
  for (int type = 0; type < particle_types; ++type) {
    require(softening_of(settings, type) >= 1e-12 * core_radius,
            settings.type_softenings[type] ? fmt::format("softening_{}", type_names[type]) : "softening",
            softening_of(settings, type), "positive, and at least 1e-12 of the system's size");
  }
}

Settings completed(Settings settings, const ParticleSummary& summary) {
  settings = checked(settings);
  check_box(settings, summary.core.radius);
  complete_cosmology(settings, summary);
  complete_gravity(settings, summary.layout.size(), summary.core.radius);
  complete_mesh(settings, summary.layout);
  // A record of the settings says only "adaptive", so the other types keep their lengths under their own keys.
  for (int type = 1; settings.adaptive_softening && type < particle_types; ++type) {
    if (summary.layout.totals[type] > 0) settings.type_softenings[type] = softening_of(settings, type);
  }
  complete_eos(settings, summary);
  complete_hydro(settings);
  complete_physics(settings, summary);
  return settings;
}

}  // namespace fieldwalk::sph
