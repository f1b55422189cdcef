#include "sph/io/header_settings.h"

#include "base/text.h"

namespace fieldwalk::io {
namespace {

constexpr std::array usual_units{sph::gadget_kpc_units, sph::gadget_mpc_units};

bool is_near(double value, double other) { return fabs(value / other - 1) < 0.05; }

/// Initial conditions seldom state their units, but only one usual choice gives them their mean density.
PhysicalUnits units_by_density(const Path& file, sph::Cosmology cosmology, double density) {
  for (const PhysicalUnits units : usual_units) {
    cosmology.hubble = sph::hubble_constant_in(units);
    if (is_near(density, sph::mean_density(cosmology, sph::gravitational_constant_in(units)))) return units;
  }
  throw InputError(
      "{} states no units, and its mass and its Omega0 of {:g} fit neither kpc/h nor Mpc/h with 1e10 Msun/h; give "
      "units = {{ length = ..., mass = ..., speed = ... }} in centimetres, grams and seconds",
      file.string(), cosmology.omega_matter);
}

void take_from_header(sph::Settings& settings, const Path& file, const ParticleFile& input, Communicator& comm) {
  const RunNotes& notes = input.notes;
  if (file.empty()) throw InputError("{} needs particles from a file", Key{"from_header"});
  if (!settings.box && notes.box) settings.box = sph::sides_of(*notes.box);
  settings.units = units_in_use(settings, notes);
  if (!settings.G) settings.G = notes.gravitational_constant;
  if (!settings.cosmology && !notes.cosmology && notes.is_cosmological)
    throw InputError(
        "{} has a redshift, but no cosmology in GADGET's conventions; give cosmology = {{ omega_matter = ..., "
        "omega_lambda = ..., hubble = ... }}",
        file.string());
  if (!settings.cosmology) settings.cosmology = notes.cosmology;
  if (!settings.cosmology) return;
  const std::optional<Vec3d> box = sph::vector_of(settings.box);
  if (!box) throw InputError("{} has no BoxSize, but a cosmology needs a periodic {}", file.string(), Key{"box"});
  if (!settings.units && !(settings.G && settings.cosmology->hubble > 0)) {
    const HostArray<double>& masses = input.particles.masses;
    const double mass = comm.all_reduce_sum(std::reduce(masses.begin(), masses.end()));
    settings.units = units_by_density(file, *settings.cosmology, mass / sph::volume_of(*box));
  }
  if (!settings.units) return;
  if (!settings.G) settings.G = sph::gravitational_constant_in(*settings.units);
  if (!(settings.cosmology->hubble > 0)) settings.cosmology->hubble = sph::hubble_constant_in(*settings.units);
}

std::string listed(const std::set<std::string>& names) { return list_some({names.begin(), names.end()}, 12); }

}  // namespace

void adopt_header(sph::Settings& settings, const Path& file, const ParticleFile& input, Communicator& comm) {
  if (settings.from_header) take_from_header(settings, file, input, comm);
  if (!settings.cosmology) return;
  sph::Cosmology& cosmology = *settings.cosmology;
  if (!cosmology.hubble_param && input.notes.cosmology) cosmology.hubble_param = input.notes.cosmology->hubble_param;
  settings.units = units_in_use(settings, input.notes);
  for (const PhysicalUnits units : usual_units) {
    if (!settings.units && is_near(cosmology.hubble, sph::hubble_constant_in(units)) &&
        is_near(sph::gravitational_constant(settings), sph::gravitational_constant_in(units)))
      settings.units = units;
  }
}

void warn_of_missing(Monitor& monitor, const Path& file, const RunNotes& notes) {
  const auto warn = [&](const std::string& text) { monitor.warn(fmt::format("{} {}", file.string(), text)); };
  if (!notes.uncounted.empty()) {
    warn(
        fmt::format("has particles in {} that its header does not count, so they are left out; to use them, mend "
                    "NumPart_ThisFile",
                    listed(notes.uncounted)));
  }
  if (notes.missing > 0) {
    warn(fmt::format("lacks {} of its header's totals; if they are in other files, mend NumFilesPerSnapshot",
                     counted(notes.missing, "particle")));
  }
}

void warn_of_notes(Monitor& monitor, const Path& file, const RunNotes& notes, const sph::Settings& settings) {
  const auto warn = [&](const std::string& text) { monitor.warn(fmt::format("{} {}", file.string(), text)); };
  if (notes.box && !settings.box) {
    warn(fmt::format("has a BoxSize, but the boundaries are open; {} {},{},{} makes them periodic", Key{"box"},
                     notes.box->x, notes.box->y, notes.box->z));
  }
  if (const auto box = sph::vector_of(settings.box);
      notes.box && box && settings.cosmology && length(*box - *notes.box) > 1e-6 * length(*notes.box))
    warn(fmt::format("has a box of {},{},{}, but this run has another", notes.box->x, notes.box->y, notes.box->z));
  const std::string stated = notes.cosmology ? fmt::format("omega_matter = {:g}, omega_lambda = {:g}",
                                                           notes.cosmology->omega_matter, notes.cosmology->omega_lambda)
                                             : "";
  if (!settings.cosmology && (notes.is_cosmological || (notes.cosmology && notes.box))) {
    warn("has a redshift, but its values are taken as they stand, and space does not expand" +
         (notes.cosmology
              ? fmt::format("; {} takes its box, its units and its cosmology ({})", Key{"from_header"}, stated)
              : ""));
  }
  if (settings.cosmology && notes.cosmology &&
      fabs(settings.cosmology->omega_matter - notes.cosmology->omega_matter) +
              fabs(settings.cosmology->omega_lambda - notes.cosmology->omega_lambda) >
          1e-3)
    warn(fmt::format("was made for {}, but this run has another cosmology", stated));
  if (settings.cosmology && notes.is_swift)
    warn(
        "is SWIFT's, whose velocities and energies scale otherwise with a than GADGET's, but they are taken as "
        "GADGET's");
  if (notes.dimensions != 3)
    warn(fmt::format("was made in {}, but this run's kernels and densities are in 3",
                     counted(notes.dimensions, "dimension")));
  if (notes.has_materials) warn("has MaterialIDs, but this run takes all of its gas for one ideal gas");
  if (!notes.eos.empty() && notes.eos != "adiabatic" && settings.eos == sph::Eos::adiabatic)
    warn(fmt::format("was made for {} {}, but this run is adiabatic", Key{"eos"}, excerpt(notes.eos)));
  warn_of_missing(monitor, file, notes);
  if (!notes.unused.empty())
    warn(fmt::format("has data that this run neither uses nor writes: {}", listed(notes.unused)));
  // SWIFT stores it in single precision.
  if (notes.gamma && !settings.gamma && fabs(*notes.gamma - sph::adiabatic_index(settings)) > 1e-6)
    warn(fmt::format("was made for {} {:.7g}, but this run has 5/3", Key{"gamma"}, *notes.gamma));
  const bool uses_G = settings.gravity || sph::has_sinks(settings) || !settings.potentials.empty();
  const std::optional<double> constant = notes.gravitational_constant;
  if (constant && fabs(*constant - 1) > 1e-3 && uses_G && !settings.G)
    warn(fmt::format("has units that call for {} {:.6g}, but this run has G = 1", Key{"G"}, *constant));
}

}  // namespace fieldwalk::io
