#include "io/sph/checkpoint_file.h"

#include <bit>
#include <cstring>

#include "compute/random.shared.h"
#include "io/sph/hdf5.h"

namespace fieldwalk::io {
namespace {

/// Any change to sph::State, to its records or to the choice of sph::Units needs a new version, and a migration.
constexpr int format_version = 1;
constexpr Index log_columns = 11;

/// Other records are made of 4-byte fields, and are stored as words.
template <class T>
constexpr bool is_in_doubles = std::is_same_v<T, double> || std::is_same_v<T, Vec3d>;

template <class T>
void write_array(const Hdf5Group& group, const char* name, const HostArray<T>& values) {
  if (values.empty()) return;
  if constexpr (is_in_doubles<T>) {
    group.write(name, std::span(values));
  } else {
    group.write(name, std::span(reinterpret_cast<const Uint32*>(values.data()), values.size() * (sizeof(T) / 4)));
  }
}

template <class T>
void read_array(const Hdf5Group& group, const char* name, Index count, HostArray<T>& values) {
  if (count == 0) return;
  if constexpr (is_in_doubles<T>) {
    group.read(name, count, values);
  } else {
    HostArray<Uint32> words;
    group.read(name, count * Index{sizeof(T) / 4}, words);
    values.resize(count);
    std::memcpy(values.data(), words.data(), count * sizeof(T));
  }
}

sph::Record read_record(const Hdf5Group& file, Index rows, Index snapshots, double time) {
  HostArray<double> numbers;
  file.read("Log", rows * log_columns, numbers);
  sph::Record record{.snapshots = snapshots, .time = time};
  for (std::span<const double> row = numbers; !row.empty(); row = row.subspan(log_columns))
    record.log.push_back({row[0], row[1], row[2], row[3], row[4], {row[5], row[6], row[7]}, {row[8], row[9], row[10]}});
  return record;
}

}  // namespace

Uint64 fingerprint_of(const sph::Particles& particles) {
  Uint64 sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (Index i = 0; i < particles.size(); ++i) {
    const Vec3d x = particles.positions[i];
    const Vec3d v = particles.velocities[i];
    Uint64 hash = particles.ids[i];
    for (const double value : {x.x, x.y, x.z, v.x, v.y, v.z, particles.masses[i],
                               i < particles.gas() ? particles.internal_energies[i] : -particles.type_of(i)}) {
      const RandomBits bits = philox(hash, std::bit_cast<Uint64>(value), i);
      hash = Uint64{bits.a} << 32 | bits.b;
    }
    sum += hash;
  }
  return sum + std::bit_cast<Uint64>(particles.time);
}

void write_checkpoint(const Path& path, const SavedRun& run) {
  const sph::Clock& clock = run.checkpoint.clock;
  const Hdf5Group file = Hdf5Group::create(path);
  file.set_attribute("CheckpointFormat", std::vector{format_version});
  file.set_attribute("Settings", run.settings);
  file.set_attribute("Device", run.device);
  write_array(file, "Clock", HostArray<double>{clock.cycle_start, clock.cycle_end, clock.phase, run.record.time});
  const std::array<Index, 7> counts{std::bit_cast<Index>(run.fingerprint),
                                    clock.steps,
                                    clock.updates,
                                    clock.sorted_at_step,
                                    clock.sorted_at_update,
                                    std::ssize(run.record.log),
                                    run.record.snapshots};
  file.write("Counts", std::span<const Uint64>(std::vector<Uint64>(counts.begin(), counts.end())));
  HostArray<double> log;
  for (const auto& [time, kinetic, thermal, potential, radiated, p, spin] : run.record.log)
    log.insert(log.end(), {time, kinetic, thermal, potential, radiated, p.x, p.y, p.z, spin.x, spin.y, spin.z});
  write_array(file, "Log", log);
  each_array([&](const char* name, bool /*is_gas*/, const auto& values) { write_array(file, name, values); },
             run.checkpoint.state);
  file.flush();
}

SavedRun read_checkpoint(const Path& path, const sph::Particles& first_particles) {
  require_readable(path);
  return blaming(path.string(), [&] {
    const Hdf5Group file = Hdf5Group::open(path);
    const std::vector<double> format = file.attribute("CheckpointFormat");
    if (format.empty()) throw InputError("it is no checkpoint");
    if (format[0] > format_version) throw InputError("a newer fieldwalk wrote it; upgrade to resume it");
    HostArray<double> times;
    HostArray<Uint64> counts;
    file.read("Clock", 4, times);
    file.read("Counts", 7, counts);
    const auto count = [&](int i) { return static_cast<Index>(counts[i]); };
    if (counts[0] != fingerprint_of(first_particles))
      throw InputError("its run started from other particles; give the file that the first run was given");
    if (counts[5] < 1 || counts[5] > Uint64{1} << 40 || !(times[2] >= 0 && times[2] <= 1))
      throw InputError("it is damaged");
    SavedRun run{file.text_attribute("Settings"),
                 file.text_attribute("Device"),
                 counts[0],
                 read_record(file, count(5), count(6), times[3]),
                 {{times[0], times[1], times[2], count(1), count(2), count(3), count(4)}}};
    each_array(
        [&](const char* name, bool is_gas, auto& values) {
          read_array(file, name, is_gas ? first_particles.gas() : first_particles.size(), values);
        },
        run.checkpoint.state);
    return run;
  });
}

}  // namespace fieldwalk::io
