#include "sph/io/gadget_hdf5.h"

#include <map>
#include <regex>

#include "settings/schema.h"
#include "sph/io/hdf5_notes.h"

namespace fieldwalk::io {
namespace {

constexpr int format_version = 1;

std::string type_name(int type) { return fmt::format("PartType{}", type); }

double element(const std::vector<double>& values, std::size_t i) { return i < values.size() ? values[i] : 0; }

/// Codes differ in their names for a dataset. If it has none of them, a message asks for the first.
using DatasetNames = std::vector<std::string>;
const DatasetNames position_names{"Coordinates", "Positions", "Position"};
const DatasetNames velocity_names{"Velocities", "Velocity"};
const DatasetNames id_names{"ParticleIDs", "ParticleID"};
const DatasetNames mass_names{"Masses", "Mass"};
const DatasetNames energy_names{"InternalEnergy", "InternalEnergies"};

/// What follows from the datasets that are read, and so is not lost.
const DatasetNames derived_names{"Density",      "Densities",     "SmoothingLength",  "SmoothingLengths", "Pressure",
                                 "Pressures",    "Entropy",       "Entropies",        "Potential",        "Potentials",
                                 "Acceleration", "Accelerations", "HydroAcceleration"};

std::string name_in(const Hdf5Group& group, const DatasetNames& names) {
  const auto found = std::ranges::find_if(names, [&](const std::string& name) { return group.has(name); });
  return found != names.end() ? *found : names.front();
}

/// SWIFT's black holes attract by their dynamical masses.
std::string mass_name_in(const Hdf5Group& group) {
  return group.has("DynamicalMasses") ? "DynamicalMasses" : name_in(group, mass_names);
}

Index rows_of_type(const Hdf5Group& file, const std::string& name) {
  const Hdf5Group group = file.group(name);
  return group.rows_in(name_in(group, position_names));
}

/// The types that have a group, whatever the header says.
std::map<std::size_t, std::string> type_groups(const Hdf5Group& file) {
  const std::regex pattern(R"(PartType(\d{1,3}))");
  std::map<std::size_t, std::string> groups;
  for (const std::string& name : file.members()) {
    if (std::smatch number; std::regex_match(name, number, pattern) && file.has_group(name))
      groups[std::stoul(number.str(1))] = name;
  }
  return groups;
}

void note_other_datasets(const Hdf5Group& group, int type, GadgetHeader& header) {
  RunNotes& notes = header.notes;
  DatasetNames known{name_in(group, position_names), name_in(group, velocity_names), name_in(group, id_names),
                     mass_name_in(group), type == 0 ? name_in(group, energy_names) : ""};
  known.insert(known.end(), derived_names.begin(), derived_names.end());
  for (const std::string& name : group.members()) {
    if (std::ranges::count(known, name) > 0) continue;
    // A snapshot writes its own under this name.
    const bool is_taken = name == mass_names.front();
    if (const std::optional<sph::Dataset> dataset = group.plain_dataset(name, header.counts[type]);
        dataset && !is_taken) {
      header.datasets.emplace_back(*dataset).type = type;
    } else {
      notes.unused.insert(type_name(type) + '/' + name);
    }
  }
  if (type == 0) notes.has_materials = group.has("MaterialIDs") || group.has("MaterialID");
}

GadgetHeader read_header(const Hdf5Group& file) {
  const Hdf5Group group = file.group("Header");
  const std::vector<double> counts = group.attribute("NumPart_ThisFile");
  const std::vector<double> masses = group.attribute("MassTable");
  GadgetHeader header{.time = element(group.attribute("Time"), 0),
                      .files = std::llround(element(group.attribute("NumFilesPerSnapshot"), 0)),
                      .holds_entropy = element(group.attribute("Flag_Entropy_ICs"), 0) > 0,
                      .notes = read_run_notes(file)};
  for (int type = 0; type < sph::particle_types; ++type)
    header.totals[type] = std::llround(element(group.attribute("NumPart_Total"), type));
  for (std::size_t type = 0; type < counts.size(); ++type) set_count(header, type, counts[type], element(masses, type));
  for (const auto& [type, name] : type_groups(file)) {
    if (counts.empty()) set_count(header, type, static_cast<double>(rows_of_type(file, name)), element(masses, type));
    if (type < sph::particle_types && header.counts[type] > 0) {
      note_other_datasets(file.group(name), static_cast<int>(type), header);
    } else if (rows_of_type(file, name) > 0) {
      header.notes.uncounted.insert(name);
    }
  }
  return header;
}

void write_header(const Hdf5Group& header, const sph::TypeCounts& totals, double time, const sph::Settings& settings) {
  const std::optional<Vec3d> box = sph::vector_of(settings.box);
  const sph::Cosmology cosmology = settings.cosmology.value_or(sph::Cosmology{});
  const std::vector<Uint32> counts(totals.begin(), totals.end());
  header.set_attribute("NumPart_ThisFile", counts);
  header.set_attribute("NumPart_Total", counts);
  header.set_attribute("NumPart_Total_HighWord", std::vector<Uint32>(counts.size()));
  header.set_attribute("MassTable", std::vector<double>(counts.size()));
  header.set_attribute("Time", std::vector{time});
  header.set_attribute("NumFilesPerSnapshot", std::vector{1});
  header.set_attribute("HubbleParam", std::vector{cosmology.hubble_param.value_or(1)});
  header.set_attribute("BoxSize", std::vector{box ? largest_component(*box) : 0.0});
  if (box) header.set_attribute("BoxSides", std::vector{box->x, box->y, box->z});
  header.set_attribute("Redshift", std::vector{settings.cosmology ? 1 / time - 1 : 0.0});
  header.set_attribute("Omega0", std::vector{cosmology.omega_matter});
  header.set_attribute("OmegaLambda", std::vector{cosmology.omega_lambda});
  if (settings.cosmology) header.set_attribute("Hubble", std::vector{cosmology.hubble});
}

void write_units(const Hdf5Group& group, PhysicalUnits units) {
  group.set_attribute("UnitLength_in_cm", std::vector{units.length});
  group.set_attribute("UnitMass_in_g", std::vector{units.mass});
  group.set_attribute("UnitVelocity_in_cm_per_s", std::vector{units.speed});
  group.set_attribute("UnitTime_in_s", std::vector{units.length / units.speed});
}

void write_provenance(const Hdf5Group& group, const sph::Settings& settings) {
  sph::Settings named = settings;
  named.kernel = sph::kernel_of(settings);
  const Value values = values_of(named);
  const auto name_of = [&](const char* key) { return find_item(values, key)->text; };
  group.set_attribute("Format", std::vector{format_version});
  group.set_attribute("Kernel", name_of("kernel"));
  group.set_attribute("SmoothingLengthConvention", "the kernel's full support");
  group.set_attribute("EquationOfState", name_of("eos"));
  group.set_attribute("Gamma", std::vector{sph::adiabatic_index(settings)});
  group.set_attribute("G", std::vector{settings.gravity || settings.sinks ? sph::gravitational_constant(settings) : 0});
  if (settings.neighbours) group.set_attribute("Neighbours", std::vector{*settings.neighbours});
  std::vector<double> softenings(sph::particle_types);
  for (int type = 0; type < sph::particle_types; ++type) softenings[type] = sph::softening_of(settings, type);
  if (settings.softening && !settings.adaptive_softening) group.set_attribute("Softening", softenings);
}

HostArray<double> read_of_gas(const Path& path, const sph::Layout& layout, const char* name) {
  HostArray<double> values;
  with_error_context(path.string(), [&] {
    Hdf5Group::open(path).group(type_name(0)).read(name, layout.totals[0], layout.rows(0), values);
  });
  return values;
}

double magnitude(double value) { return fabs(value); }
double magnitude(Vec3d value) { return length(value); }
float narrowed(double value) { return static_cast<float>(value); }
Packed3 narrowed(Vec3d value) { return pack(to_vec3(value)); }

template <class T>
auto in_single_precision(const char* name, const HostArray<T>& values) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (std::size_t i = 0; i < values.size(); ++i) largest = max(largest, magnitude(values[i]));
  if (largest > 3e38 || (largest > 0 && largest < 1e-32))
    throw InputError("{} cannot hold the {}, whose largest is {:.3g}; leave it out, or choose other units",
                     Key{"single_precision"}, name, largest);
  return sph::converted(values, [](T value) { return narrowed(value); });
}

}  // namespace

GadgetHeader read_gadget_hdf5_header(const Path& path) {
  const Hdf5Group file = Hdf5Group::open(path);
  if (file.has("Fieldwalk") && element(file.group("Fieldwalk").attribute("Format"), 0) > format_version) {
    throw InputError("a newer fieldwalk wrote it; upgrade to read it");
  }
  return read_header(file);
}

sph::Particles read_gadget_hdf5(const Path& path, const GadgetHeader& header, const TypeRows& rows) {
  const Hdf5Group file = Hdf5Group::open(path);
  sph::Particles particles;
  for (int type = 0; type < sph::particle_types; ++type) {
    if (header.counts[type] == 0) continue;
    const Hdf5Group group = file.group(type_name(type));
    const auto read = [&](const std::string& name, auto& values) {
      group.read(name, header.counts[type], rows[type], values);
    };
    read(name_in(group, position_names), particles.positions);
    read(name_in(group, velocity_names), particles.velocities);
    read(name_in(group, id_names), particles.ids);
    const std::string masses = mass_name_in(group);
    if (group.has(masses) || header.masses[type] == 0) {
      read(masses, particles.masses);
    } else {
      particles.masses.insert(particles.masses.end(), rows[type].count, header.masses[type]);
    }
    if (type == 0) read(name_in(group, energy_names), particles.internal_energies);
  }
  particles.datasets = header.datasets;
  for (sph::Dataset& dataset : particles.datasets) {
    if (header.counts[dataset.type] > 0)
      file.group(type_name(dataset.type)).read(header.counts[dataset.type], rows[dataset.type], dataset);
  }
  return particles;
}

std::vector<Vec3d> read_sink_positions(const Path& path) {
  HostArray<Vec3d> positions;
  with_error_context(path.string(), [&] {
    const Hdf5Group file = Hdf5Group::open(path);
    const std::string name = type_name(sph::sink_type);
    if (file.has(name)) file.group(name).read(position_names.front(), rows_of_type(file, name), positions);
  });
  return {positions.begin(), positions.end()};
}

HostArray<double> read_densities(const Path& path, const sph::Layout& layout) {
  return read_of_gas(path, layout, "Density");
}

HostArray<double> read_smoothing_lengths(const Path& path, const sph::Layout& layout) {
  return read_of_gas(path, layout, "SmoothingLength");
}

void write_gadget_hdf5(const Path& path, const sph::Snapshot& snapshot, const sph::Settings& settings,
                       const SnapshotOptions& options) {
  const sph::Particles& particles = snapshot.particles;
  const sph::Layout layout = snapshot.layout.value_or(sph::Layout{particles.counts});
  if (std::ranges::max(layout.totals) >= Index{1} << 32)
    throw InputError("a snapshot holds under 2^32 particles of each type");
  const Hdf5Group file = layout.distribution.rank == 0 ? Hdf5Group::create(path) : Hdf5Group::reopen(path);
  if (layout.distribution.rank == 0) {
    write_header(file.add_group("Header"), layout.totals, particles.time, settings);
    if (options.units) {
      write_units(file.group("Header"), *options.units);
      write_units(file.add_group("Units"), *options.units);
    }
    write_provenance(file.add_group("Fieldwalk"), settings);
    if (!options.settings_json.empty()) file.group("Fieldwalk").write_text("Settings", options.settings_json);
  }
  Index first = 0;
  for (int type = 0; type < sph::particle_types; first += particles.counts[type++]) {
    if (particles.counts[type] == 0) continue;
    const Hdf5Group group = file.add_group(type_name(type));
    // The gas comes first, so its own arrays end where the other types begin.
    const auto write = [&](const char* name, const auto& values) {
      if (first < std::ssize(values))
        group.write(name, layout.totals[type], layout.rows(type).first,
                    std::span(values).subspan(first, particles.counts[type]));
    };
    const auto write_real = [&](const char* name, const auto& values) {
      options.single_precision ? write(name, in_single_precision(name, values)) : write(name, values);
    };
    write_real("Coordinates", particles.positions);
    write_real("Velocities", particles.velocities);
    write("ParticleIDs", particles.ids);
    write_real("Masses", particles.masses);
    write_real("InternalEnergy", particles.internal_energies);
    write_real("Density", snapshot.densities);
    write_real("SmoothingLength", snapshot.smoothing_lengths);
    write_real("Acceleration", snapshot.accelerations);
    write_real("Potential", snapshot.potentials);
    for (const sph::Field<HostArray>& field : particles.extra_fields)
      std::visit([&](const auto& values) { write(field.name.c_str(), values); }, field.values);
    for (const sph::Dataset& dataset : particles.datasets) {
      if (dataset.type == type) group.write(layout.totals[type], layout.rows(type).first, dataset);
    }
  }
  file.flush();
}

}  // namespace fieldwalk::io
