#include "io/sph/gadget_hdf5.h"

#include "base/error.h"

namespace fieldwalk::io {
namespace {

constexpr int format_version = 1;

std::string type_name(int type) { return fmt::format("PartType{}", type); }

double element(const std::vector<double>& values, std::size_t i) { return i < values.size() ? values[i] : 0; }

GadgetHeader read_header(const Hdf5Group& group) {
  const std::vector<double> counts = group.attribute("NumPart_ThisFile");
  if (counts.empty()) throw InputError("/Header has no NumPart_ThisFile");
  GadgetHeader header{.time = element(group.attribute("Time"), 0),
                      .box_size = element(group.attribute("BoxSize"), 0),
                      .files = std::llround(element(group.attribute("NumFilesPerSnapshot"), 0))};
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] == 0) continue;
    if (type >= sph::particle_types)
      throw InputError("it has particles of type {}, but the types run from 0 to 5", type);
    if (!(counts[type] > 0 && counts[type] < 2e9))
      throw InputError("/Header counts {} particles of type {}", counts[type], type);
    header.counts[type] = std::llround(counts[type]);
    header.masses[type] = element(group.attribute("MassTable"), type);
  }
  return header;
}

void write_header(const Hdf5Group& header, const sph::Particles& particles) {
  const std::vector<Uint32> counts(particles.counts.begin(), particles.counts.end());
  header.set_attribute("NumPart_ThisFile", counts);
  header.set_attribute("NumPart_Total", counts);
  header.set_attribute("NumPart_Total_HighWord", std::vector<Uint32>(counts.size()));
  header.set_attribute("MassTable", std::vector<double>(counts.size()));
  header.set_attribute("Time", std::vector{particles.time});
  header.set_attribute("NumFilesPerSnapshot", std::vector{1});
  header.set_attribute("HubbleParam", std::vector{1.0});
  for (const char* name : {"Redshift", "BoxSize", "Omega0", "OmegaLambda"})
    header.set_attribute(name, std::vector{0.0});
}

void write_provenance(const Hdf5Group& group, const std::optional<sph::Settings>& settings) {
  group.set_attribute("Format", std::vector{format_version});
  if (!settings) return;
  group.set_attribute("Kernel", "cubic");
  group.set_attribute("SmoothingLengthConvention", "the kernel's full support");
  group.set_attribute("Neighbours", std::vector{settings->neighbours});
  group.set_attribute("Gamma", std::vector{settings->gamma});
  group.set_attribute("G", std::vector{settings->gravity ? settings->gravitational_constant : 0});
  group.set_attribute("Softening", std::vector{settings->softening.value_or(0)});
}

}  // namespace

GadgetFile read_gadget_hdf5(const Path& path) {
  const Hdf5Group file = Hdf5Group::open(path);
  if (file.has("Fieldwalk") && element(file.group("Fieldwalk").attribute("Format"), 0) > format_version) {
    throw InputError("a newer fieldwalk wrote it; upgrade to read it");
  }
  const GadgetHeader header = read_header(file.group("Header"));
  sph::Particles particles;
  for (int type = 0; type < sph::particle_types; ++type) {
    const Index count = header.counts[type];
    if (count == 0) continue;
    const Hdf5Group group = file.group(type_name(type));
    group.read("Coordinates", count, particles.positions);
    group.read("Velocities", count, particles.velocities);
    group.read("ParticleIDs", count, particles.ids);
    if (group.has("Masses") || header.masses[type] == 0) {
      group.read("Masses", count, particles.masses);
    } else {
      particles.masses.insert(particles.masses.end(), count, header.masses[type]);
    }
    // SWIFT's snapshots use the plural.
    if (type == 0)
      group.read(group.has("InternalEnergies") ? "InternalEnergies" : "InternalEnergy", count,
                 particles.internal_energies);
  }
  return {header, std::move(particles)};
}

void write_gadget_hdf5(const Path& path, const sph::Snapshot& snapshot, const std::optional<sph::Settings>& settings) {
  const sph::Particles& particles = snapshot.particles;
  const Hdf5Group file = Hdf5Group::create(path);
  write_header(file.add_group("Header"), particles);
  write_provenance(file.add_group("Fieldwalk"), settings);
  Index first = 0;
  for (int type = 0; type < sph::particle_types; first += particles.counts[type++]) {
    if (particles.counts[type] == 0) continue;
    const Hdf5Group group = file.add_group(type_name(type));
    // The gas comes first, so its own arrays end where the other types begin.
    const auto write = [&](const char* name, const auto& values) {
      if (first < std::ssize(values)) group.write(name, std::span(values).subspan(first, particles.counts[type]));
    };
    write("Coordinates", particles.positions);
    write("Velocities", particles.velocities);
    write("ParticleIDs", particles.ids);
    write("Masses", particles.masses);
    write("InternalEnergy", particles.internal_energies);
    write("Density", snapshot.densities);
    write("SmoothingLength", snapshot.smoothing_lengths);
    write("Acceleration", snapshot.accelerations);
    write("Potential", snapshot.potentials);
  }
  file.flush();
}

}  // namespace fieldwalk::io
