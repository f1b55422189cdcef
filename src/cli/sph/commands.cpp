#include "cli/sph/commands.h"

#include "base/host_memory.h"
#include "base/statistics.h"
#include "base/text.h"
#include "cli/freed_memory.h"
#include "cli/job.h"
#include "io/toml_file.h"
#include "sph/integrate/memory_need.h"
#include "sph/io/cooling_table.h"
#include "sph/io/gadget_hdf5.h"
#include "sph/io/header_settings.h"
#include "sph/io/run_folder.h"
#include "sph/io/spectrum_table.h"
#include "sph/report/maps.h"
#include "sph/report/recorded_settings.h"
#include "sph/report/run_report.h"
#include "sph/report/summary.h"
#include "sph/setup/problems.h"
#include "sph/workflow/forces.h"

namespace fieldwalk::cli {
namespace {

/// The flags that set what differs from the defaults.
std::string flags_for(const sph::Problem& problem) {
  const Value usual = values_of(sph::RunSettings{});
  const Value wanted = values_of(sph::RunSettings{problem.settings, {.until = problem.until}});
  std::string line;
  for (std::size_t i = 0; i < wanted.items.size(); ++i) {
    const Value& value = wanted.items[i];
    // A table has no flag, and comes with the file.
    if (is_same(value, usual.items[i]) || value.kind == Value::Kind::table) continue;
    line += ' ' + Key{value.key}.marked() + (value.kind == Value::Kind::flag ? "" : ' ' + flag_text(value));
  }
  return spelled(line, Spelling::flag);
}

sph::Problem problem_of(Job& job, const Options& options, const InitArguments& arguments) {
  const Index count = std::llround(arguments.count);
  if (arguments.problem == "cosmos") {
    require_setting(!arguments.glass, "glass", "is not for cosmos, which starts from a lattice");
    std::optional<sph::LinearSpectrum> spectrum;
    if (!arguments.power_spectrum.empty()) spectrum = io::read_linear_spectrum(arguments.power_spectrum, job.monitor());
    return make_cosmic_box(job.device(), job.monitor(), count, arguments.seed, arguments.cosmic, std::move(spectrum));
  }
  sph::CosmicBox cosmic;
  const Schema only_cosmic = schema_of(cosmic);
  for (const Value& given : options.given.items) {
    require_setting(
        given.key != "power_spectrum" && std::ranges::count(only_cosmic.options(), given.key, &Option::key) == 0,
        given.key.c_str(), "is only for cosmos");
  }
  return sph::make_problem(arguments.problem, count, {arguments.glass ? &job.device() : nullptr, arguments.seed});
}

/// The config file overrides `base`, and the flags override both.
template <class Arguments>
sph::RunSettings settings_over(const sph::RunSettings& base, Arguments arguments, const Options& options) {
  arguments.settings = base;
  if (!arguments.config.empty()) {
    const io::TomlFile config(arguments.config);
    drop_replaced_end(arguments.settings, config.values());
    config.assign_to(schema_of(arguments.settings));
  }
  drop_replaced_end(arguments.settings, options.given);
  schema_of(arguments).assign(options.given);
  return arguments.settings;
}

/// The same over those that the particles' file records.
template <class Arguments>
sph::RunSettings settings_after(Job& job, const io::ParticleFile& input, const Arguments& arguments,
                                const Options& options) {
  Monitor& monitor = job.monitor();
  const io::RunNotes& notes = input.notes;
  Value given = arguments.config.empty() ? table_value() : io::TomlFile(arguments.config).values();
  for (const Value& flag : options.given.items) set_item(given, flag.key, flag);
  const Value inherited = sph::inherited_values(arguments.file, notes.settings, given);
  if (!inherited.items.empty())
    monitor.warn(fmt::format("{} records these settings, and they hold here too: {}", arguments.file.string(),
                             sph::listed_values(inherited)));
  sph::RunSettings base;
  schema_of(base.gas).assign(inherited);
  sph::RunSettings settings = settings_over(base, arguments, options);
  io::adopt_header(settings.gas, arguments.file, input, job.comm());
  io::read_cooling_table(settings.gas, io::units_in_use(settings.gas, notes), monitor);
  return settings;
}

/// Some settings can be checked only with the particles. A fault in one of the config file's gets its line.
template <class Work>
auto with_config_lines(const io::Path& config, const Work& work) {
  try {
    return work();
  } catch (const SettingError& error) {
    if (config.empty()) throw;
    const io::TomlFile file(config);
    if (error.path().line_in(file.values()) > 0) file.with_lines([] { throw; });
    throw;
  }
}

/// This rank's particles. A run that cannot fit on the device is refused, and a large one before they are read.
io::ParticleFile read_own_particles(Job& job, const io::Path& file, const sph::Settings& settings) {
  return job.read([&] {
    const sph::Layout layout{io::count_particles(file), job.comm().distribution()};
    const auto check = [&](Device& device) {
      with_error_context(file.string(), [&] { require_room(device, layout, settings); });
    };
    // Up to so many are read while the device opens.
    constexpr Index few = 20'000'000;
    if (layout.size() > few) check(job.device());
    io::ParticleFile particles = io::read_particles(file, layout.distribution);
    check(job.device());
    return particles;
  });
}

/// Counts the time that the steps wait for it as writing.
class TimedRunWriter : public io::RunWriter {
 public:
  TimedRunWriter(Job& job, io::ResultFolder& folder, io::RunHeader header)
      : RunWriter(job.comm(), folder, std::move(header)), job_(job) {}

  void save(std::optional<sph::Snapshot> snapshot, sph::RunState state) override {
    job_.write([&] { RunWriter::save(std::move(snapshot), std::move(state)); });
  }

 private:
  Job& job_;
};

void advance_and_write(Job& job, sph::Run& run, const sph::Schedule& schedule, TimedRunWriter& writer) {
  try {
    job.compute([&] { run.advance(schedule, &writer); });
  } catch (const Interrupted&) {
    writer.wait();
    throw RunError("interrupted at time {:g}; {}", run.time(),
                   schedule.checkpoints ? "the same command with --resume goes on from there"
                                        : "without checkpoints, a new run can start from the last snapshot");
  }
  // Ranks write together, but only the first draws the report.
  if (!job.comm().is_serial()) job.write([&] { writer.finish(); });
}

void print_errors(const sph::GravityErrors& errors) {
  fmt::print("Relative errors against direct sums, for {} particles\n{:<14}{:>10}{:>10}{:>10}\n",
             errors.potentials.size(), "", "median", "99 %", "worst");
  for (const auto& [name, values] : {std::pair{"acceleration", errors.accelerations}, {"potential", errors.potentials}})
    fmt::print("{:<14}{:>10.2e}{:>10.2e}{:>10.2e}\n", name, percentile(values, 50), percentile(values, 99),
               std::ranges::max(values));
}

}  // namespace

void run_init(const Options& options, const InitArguments& arguments) {
  io::check_destination(options.output, options.overwrite);
  if (arguments.count != floor(arguments.count)) throw InputError("-n {} is not a whole number", arguments.count);
  require_host_memory(100 * arguments.count, fmt::format("{:g} particles", arguments.count));
  Job job(options);
  sph::Problem problem = problem_of(job, options, arguments);
  const std::string advice =
      fmt::format("{} particles; to run them:\n  fieldwalk sph run {}{} -o {}", problem.particles.size(),
                  options.output.string(), flags_for(problem), arguments.problem);
  job.finish([&](const io::Path& path) {
    io::write_gadget_hdf5(path, {std::move(problem.particles)}, problem.settings,
                          {problem.settings.units, sph::record_of(problem.settings)});
  });
  if (!options.quiet) tell(advice + '\n');
}

void run_evolution(const Options& options, const EvolutionArguments& arguments) {
  if (arguments.resume && options.overwrite) throw InputError("give either --resume or --overwrite");
  io::ResultFolder folder(options.output, io::run_file_names, options.overwrite || arguments.resume);
  sph::RunSettings settings = settings_over({}, arguments, options);
  Job job(options);
  Communicator& comm = job.comm();
  if (!comm.is_serial()) keep_freed_memory();
  // A resumed run's gravity is not known yet, and without it the need is least.
  io::ParticleFile input =
      read_own_particles(job, arguments.file, arguments.resume ? sph::Settings{.gravity = false} : settings.gas);
  const Uint64 fingerprint =
      job.read([&] { return comm.all_reduce_sum(io::fingerprint_of(input.particles, input.layout)); });

  std::optional<sph::RunState> earlier;
  if (arguments.resume) {
    folder.go_on();
    io::SavedRun saved = job.read([&] { return io::read_run_to_resume(options.output, fingerprint, input.layout); });
    const sph::RunSettings before = with_error_context((options.output / io::checkpoint_name).string(),
                                                       [&] { return sph::settings_from_json(saved.settings); });
    settings = settings_over(before, arguments, options);
    io::adopt_header(settings.gas, arguments.file, input, comm);
    check_unchanged(before, settings);
    if (std::holds_alternative<sph::Checkpoint>(saved.state.restart)) earlier = std::move(saved.state);
  } else {
    settings = settings_after(job, input, arguments, options);
  }
  io::warn_of_notes(job.monitor(), arguments.file, input.notes, settings.gas);
  if (settings.gas.cosmology && !settings.schedule.steps) settings.schedule.until = settings.schedule.until.value_or(1);
  settings.gas.max_step = checked_max_step(settings.schedule, settings.gas, input.particles.time);
  if (earlier) check_end(settings.schedule, *earlier);

  std::optional<TimedRunWriter> writer;
  // The device is free again before the report needs it.
  const std::optional<io::PhysicalUnits> units = io::units_in_use(settings.gas, input.notes);
  sph::RunResult result = [&] {
    sph::Run run = job.compute([&] {
      return with_config_lines(arguments.config, [&] {
        return sph::Run(job.device(), job.monitor(), std::exchange(input.particles, {}), settings.gas,
                        std::move(earlier), comm);
      });
    });
    job.settings = settings_json(sph::RunSettings{run.settings(), settings.schedule});
    writer.emplace(job, folder,
                   io::RunHeader{run.settings(), job.settings.dump(), sph::record_of(run.settings()), units,
                                 fingerprint, settings.schedule});
    advance_and_write(job, run, settings.schedule, *writer);
    return run.result();
  }();
  job.results = results_json(result);
  job.rank_results = load_json(result.load);
  if (!comm.is_root()) return job.finish(folder, report::Page(""));
  job.settings["file"] = arguments.file;
  job.finish(folder, job.write([&] {
    const sph::Overview overview = writer->read_overview(job.device(), result);
    writer->read_earlier_frames(job.device(), result);
    report::Page page = report_on_run(result, overview, units);
    writer->finish();
    return page;
  }));
}

void run_forces(const Options& options, const ForcesArguments& arguments) {
  io::check_destination(options.output, options.overwrite);
  Job job(options);
  const io::ParticleFile input = read_own_particles(job, arguments.file, settings_over({}, arguments, options).gas);
  const sph::Settings settings = settings_after(job, input, arguments, options).gas;
  if (arguments.direct_sums && !settings.gravity) throw InputError("--check compares gravity, which is turned off");
  io::warn_of_notes(job.monitor(), arguments.file, input.notes, settings);
  const sph::ForcesResult result = compute_forces(job.device(), job.monitor(), input.particles, settings, job.comm());
  job.rank_results = load_json(result.load);
  job.finish([&](const io::Path& path) {
    io::write_gadget_hdf5(path, result.snapshot, result.settings,
                          {io::units_in_use(settings, input.notes), input.notes.settings});
  });
  if (!arguments.direct_sums) return;
  const sph::GravityErrors errors =
      gravity_errors(result.snapshot, result.settings, *arguments.direct_sums, job.comm());
  if (job.comm().is_root()) print_errors(errors);
}

void run_render(const Options& options, const RenderArguments& arguments) {
  validate(arguments.settings);
  std::optional<io::ResultFolder> folder;
  std::map<Index, io::Path> sources{{0, arguments.source}};
  if (is_directory(arguments.source)) {
    sources = io::snapshots_in(arguments.source);
    folder.emplace(options.output, R"(frame_\d+\.png)", options.overwrite, io::ResultFolder::without_report);
  } else {
    if (!io::has_suffix(options.output, ".png"))
      throw InputError("{}: the picture's name must end in .png", options.output.string());
    io::check_destination(options.output, options.overwrite);
  }
  Job job(options);
  sph::Frames frames;
  for (const auto& [number, path] : sources) {
    job.monitor().progress("rendering", static_cast<double>(frames.maps.size()) / static_cast<double>(sources.size()));
    const io::ParticleFile file = io::read_particles(path);
    add_frame(frames, job.device(), file.particles, file.notes.is_surely_periodic ? file.notes.box : std::nullopt,
              find_item(sph::inherited_values(path, file.notes.settings, table_value()), "sinks") != nullptr,
              arguments.settings);
  }
  const bool is_density = shows_density(arguments.settings);
  const sph::MapScale scale = scale_for(frames.maps, is_density, arguments.settings.range);
  std::string quantity = is_density ? "density" : arguments.settings.field;
  if (!frames.view.is_slice) quantity.insert(0, is_density ? "column " : "mean ");
  auto map = frames.maps.begin();
  const auto write_next = [&](const io::Path& path) {
    io::write_bytes(path, encode_png(paint_frame(*map++, frames.view, scale, quantity)));
  };
  if (!folder) return job.finish(write_next);
  for (const auto& [number, path] : sources) write_next(folder->stage(fmt::format("frame_{:03}.png", number)));
  folder->publish();
  job.finish_saying(fmt::format("wrote {} in {}", counted(std::ssize(sources), "frame"), options.output.string()));
}

std::vector<std::string> make_sph_demo(const io::Path& folder) {
  io::write_gadget_hdf5(folder / "evrard.hdf5", {sph::evrard_sphere(20'000)}, {});
  return {"sph", "run", folder / "evrard.hdf5", "--until", "1.2", "--snapshot-every", "0.4", "--softening", "adaptive"};
}

}  // namespace fieldwalk::cli
