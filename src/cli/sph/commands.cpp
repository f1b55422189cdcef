#include "cli/sph/commands.h"

#include "cli/job.h"
#include "cli/sph/maps.h"
#include "io/csv_writer.h"
#include "io/sph/gadget_hdf5.h"
#include "io/sph/particle_file.h"
#include "io/toml_section.h"
#include "sph/evrard.h"

namespace fieldwalk::cli {
namespace {

GasArguments with_config(GasArguments arguments) {
  if (arguments.config.empty()) return arguments;
  const io::TomlSection config(arguments.config, {"format", "G", "gamma", "softening", "theta", "neighbours", "kernel",
                                                  "no_gravity", "until", "steps", "snapshot_every", "max_step"});
  config.require(config.number("format").value_or(1) == 1, "format", "is not 1; a newer fieldwalk may read this file");
  const auto fill = [&](std::optional<double>& value, const char* key) {
    if (!value) value = config.number(key);
  };
  fill(arguments.gravitational_constant, "G");
  fill(arguments.gamma, "gamma");
  fill(arguments.softening, "softening");
  fill(arguments.theta, "theta");
  fill(arguments.neighbours, "neighbours");
  config.choice("kernel", {"cubic"});
  arguments.no_gravity = config.flag("no_gravity").value_or(false) || arguments.no_gravity;
  sph::Schedule& schedule = arguments.schedule;
  fill(schedule.snapshot_every, "snapshot_every");
  fill(schedule.max_step, "max_step");
  if (!schedule.until && !schedule.steps) {
    schedule.until = config.number("until");
    schedule.steps = config.integer("steps", 1, std::numeric_limits<Index>::max());
  }
  return arguments;
}

sph::Settings settings_of(const GasArguments& arguments) {
  sph::Settings settings{.gravity = !arguments.no_gravity, .softening = arguments.softening, .theta = arguments.theta};
  settings.gravitational_constant = arguments.gravitational_constant.value_or(settings.gravitational_constant);
  settings.gamma = arguments.gamma.value_or(settings.gamma);
  settings.neighbours = arguments.neighbours.value_or(settings.neighbours);
  return settings;
}

Json describe(const GasArguments& arguments, const sph::Settings& settings, const sph::Schedule& schedule) {
  return {{"file", arguments.file},
          {"G", settings.gravitational_constant},
          {"gamma", settings.gamma},
          {"softening", or_null(settings.softening)},
          {"theta", or_null(settings.theta)},
          {"no_gravity", !settings.gravity},
          {"kernel", arguments.kernel},
          {"neighbours", settings.neighbours},
          {"viscosity", settings.viscosity},
          {"courant", settings.courant},
          {"until", or_null(schedule.until)},
          {"steps", or_null(schedule.steps)},
          {"snapshot_every", or_null(schedule.snapshot_every)},
          {"max_step", or_null(schedule.max_step)}};
}

void write_energies(const io::Path& path, const std::vector<sph::Energies>& log) {
  io::write_csv(path, "time,kinetic,thermal,potential,total", std::ssize(log), [&](io::CsvRow& row, Index i) {
    row << log[i].time << log[i].kinetic << log[i].thermal << log[i].potential << log[i].total();
  });
}

}  // namespace

void run_init(const Options& options, const InitArguments& arguments) {
  io::check_destination(options.output, options.overwrite);
  if (arguments.count != floor(arguments.count)) throw InputError("-n {} is not a whole number", arguments.count);
  Job job(options);
  job.finish([&](const io::Path& path) {
    io::write_gadget_hdf5(path, {sph::evrard_sphere(std::llround(arguments.count))}, {});
  });
}

void run_forces(const Options& options, const GasArguments& arguments) {
  io::check_destination(options.output, options.overwrite);
  const sph::Settings settings = settings_of(with_config(arguments));
  Job job(options);
  const sph::Simulation simulation(job.device(), job.monitor(),
                                   job.read([&] { return io::read_particles(arguments.file, job.monitor()); }),
                                   settings);
  job.finish([&](const io::Path& path) { io::write_gadget_hdf5(path, simulation.snapshot(), simulation.settings()); });
}

void run_evolution(const Options& options, const GasArguments& given) {
  io::ResultFolder folder(options.output, R"(snapshot_\d+\.hdf5|energy\.csv)", options.overwrite);
  folder.protect(given.file);
  const GasArguments arguments = with_config(given);
  Job job(options);
  sph::Particles particles = job.read([&] { return io::read_particles(arguments.file, job.monitor()); });
  const sph::Schedule schedule = completed(arguments.schedule, particles.time);
  const Index count = particles.size();
  sph::Simulation simulation = job.compute([&] {
    return sph::Simulation(job.device(), job.monitor(), std::exchange(particles, {}), settings_of(arguments));
  });

  report::Page page("Gas dynamics");
  page.heading("Projected density");
  std::vector<sph::Energies> log;
  sph::Snapshot last;
  int snapshots = 0;
  // Each snapshot is published at once with the log so far, so a long run that fails keeps what it had.
  const auto save = [&](sph::Snapshot snapshot) {
    job.write([&] {
      snapshot.accelerations = {};
      snapshot.potentials = {};
      if (snapshots == 0) add_density_map(page, snapshot);
      io::write_gadget_hdf5(folder.stage(fmt::format("snapshot_{:03}.hdf5", snapshots++)), snapshot,
                            simulation.settings());
      write_energies(folder.stage("energy.csv"), log);
      folder.publish();
      last = std::move(snapshot);
    });
  };
  job.compute([&] {
    evolve(simulation, job.monitor(), schedule,
           {save, [&](const sph::Energies& energies) { log.push_back(energies); }});
  });

  job.write([&] {
    add_density_map(page, last);
    add_energy_curves(page, log);
  });
  job.settings = describe(arguments, simulation.settings(), schedule);
  job.results = {{"particles", count},
                 {"steps", simulation.steps()},
                 {"particle_updates", simulation.steps() * count},
                 {"peak_rank_particles", count},
                 {"snapshots", snapshots},
                 {"time", simulation.time()},
                 {"energy_drift", log.back().total() / log.front().total() - 1}};
  job.finish(folder, page);
}

std::vector<std::string> make_sph_demo(const io::Path& folder) {
  io::write_gadget_hdf5(folder / "evrard.hdf5", {sph::evrard_sphere(20'000)}, {});
  return {"sph", "run", folder / "evrard.hdf5", "--until", "1.2", "--snapshot-every", "0.4"};
}

}  // namespace fieldwalk::cli
