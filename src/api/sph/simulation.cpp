// Implements fieldwalk/sph.h on the workflow of a run.
#include <fieldwalk/sph.h>

#include <numeric>

#include "api/arrays.h"
#include "io/toml_file.h"
#include "run/json.h"
#include "run/summary_page.h"
#include "sph/io/cooling_table.h"
#include "sph/io/gadget_hdf5.h"
#include "sph/io/header_settings.h"
#include "sph/io/run_folder.h"
#include "sph/physics/callers_rates.h"
#include "sph/report/recorded_settings.h"
#include "sph/report/run_report.h"

namespace fieldwalk::v1::sph {

using namespace detail;

namespace {

namespace engine = fieldwalk::sph;

/// HDF5 is for one thread at a time, whatever the device.
std::mutex hdf5_turns;

engine::Particles particles_of(const Particles& given, Uint64 first_id = 1) {
  engine::Particles particles{.time = given.time, .positions = host_points("positions", given.positions)};
  const Index count = particles.size();
  require_shape("masses", given.masses, {count});
  particles.masses = host_values<double>("masses", given.masses);
  particles.velocities.assign(count, {0, 0, 0});
  if (!given.velocities.shape.empty()) {
    require_shape("velocities", given.velocities, {count, 3});
    particles.velocities = host_points("velocities", given.velocities);
  }
  if (!given.internal_energies.shape.empty())
    require_shape("internal_energies", given.internal_energies, {min(count, given.internal_energies.size())});
  particles.internal_energies = host_values<double>("internal_energies", given.internal_energies);
  const Index gas = given.internal_energies.size();
  if (given.sink_count < 0 || given.sink_count > count - gas)
    throw fieldwalk::InputError("sink_count is {}, but {} particles are no gas", given.sink_count, count - gas);
  particles.counts = {gas, count - gas - given.sink_count, 0, 0, 0, given.sink_count};
  particles.ids.resize(count);
  std::iota(particles.ids.begin(), particles.ids.end(), first_id);
  if (!given.ids.shape.empty()) {
    require_shape("ids", given.ids, {count});
    particles.ids = host_values<Uint64>("ids", given.ids);
  }
  return particles;
}

void refuse_a_schedule(const Value& given) {
  for (const Value& item : values_of(engine::Schedule{}).items) {
    if (find_item(given, item.key) != nullptr)
      throw fieldwalk::InputError("{} is no setting of a Simulation; its run, step and save take that place", item.key);
  }
}

io::RunNotes notes_in(const std::filesystem::path& file) {
  const std::scoped_lock turn(hdf5_turns);
  return io::read_notes(file);
}

/// Settings as a struct cannot tell a default from a choice, so they take nothing from the file.
void warn_of_forgotten(Monitor& monitor, const io::Path& file, const std::string& record, const Settings& given,
                       const Settings& used) {
  Value forgotten = engine::inherited_values(file, record, table_value());
  if (forgotten.items.empty()) return;
  const Value in_use = values_of(used);
  const Value chosen = engine::inherited_values(file, engine::record_of(given), table_value());
  std::erase_if(forgotten.items, [&](const Value& value) {
    // This has a warning of its own, which serves other codes' files too.
    if (value.key == "gamma") return true;
    const Value* own = find_item(in_use, value.key);
    return find_item(chosen, value.key) != nullptr || (own != nullptr && is_same(*own, value));
  });
  if (!forgotten.items.empty())
    monitor.warn(fmt::format("{} records settings that this run leaves at their defaults: {}; read_settings gives them",
                             file.string(), engine::listed_values(forgotten)));
}

engine::CallersRates call_for_rates(Context& context, const std::function<Rates(const StepState&)>& function,
                                    engine::PredictedState state) {
  fieldwalk::Device& device = *context.device();
  const std::string& name = device.info().id;
  const int gpu = name.starts_with("cuda:") ? std::stoi(name.substr(5)) : -1;
  const Index count = state.masses.size();
  const Index gas = state.densities.size();
  const StepState arrays{state.time,
                         array_of(context, state.positions, gpu),
                         array_of(context, state.velocities, gpu),
                         array_of(context, std::move(state.masses), {count}, gpu),
                         array_of(context, std::move(state.densities), {gas}, gpu),
                         array_of(context, std::move(state.internal_energies), {gas}, gpu)};
  // The caller's library has streams of its own.
  device.synchronise();
  const Rates given = function(arrays);
  device.synchronise();
  engine::CallersRates rates;
  if (!given.accelerations.shape.empty()) {
    require_shape("accelerations", given.accelerations, {count, 3});
    rates.accelerations = device_points(device, "accelerations", given.accelerations, 3, 1e100);
  }
  if (!given.du_dt.shape.empty()) rates.du_dt = device_amounts(device, "du_dt", given.du_dt, gas, true);
  return rates;
}

}  // namespace

struct Simulation::State {
  State(Context& owner, const io::ParticleFile& input, const io::Path& source, const Settings& settings)
      : context(owner),
        units(io::units_in_use(settings, input.notes)),
        monitor(watched(input.notes, source, settings)),
        run(*context.device(), monitor, input.particles, with_tables(settings)) {
    warn_of_forgotten(monitor, source, input.notes.settings, settings, run.settings());
    run.synchronise();
  }

  static std::shared_ptr<State> start(Context& context, const io::ParticleFile& input, const io::Path& source,
                                      Settings settings) {
    io::adopt_header(settings, source, input);
    return context.make<State>(context, input, source, settings);
  }

  Settings with_tables(Settings settings) {
    io::read_cooling_table(settings, units, monitor);
    return settings;
  }

  template <class Change>
  void edit(const Change& change) {
    context.call("changing", [&] { run.edit(change); }, Context::Cancel::between_steps);
  }

  Monitor watched(const io::RunNotes& notes, const io::Path& source, const Settings& settings) {
    Monitor result;
    context.watch(result);
    io::warn_of_notes(result, source, notes, settings);
    return result;
  }

  double time() const { return run.history().time; }

  void advance(const engine::Schedule& schedule) {
    checked_max_step(schedule, run.settings(), time());
    try {
      run.advance(schedule);
    } catch (...) {
      if (run.can_go_on()) run.synchronise();
      throw;
    }
  }

  Context& context;
  std::optional<io::PhysicalUnits> units;
  Monitor monitor;
  engine::Run run;
  int callers_terms = 0;
};

Simulation::Simulation(const Device& device, const Particles& particles, const Settings& settings) {
  Context& context = *Context::of(device);
  Settings own = settings;
  own.sinks = own.sinks || particles.sink_count > 0;
  state_ = context.call("starting",
                        [&] { return State::start(context, io::ParticleFile{particles_of(particles)}, "", own); });
}

Simulation::Simulation(const Device& device, const std::filesystem::path& file, const Settings& settings) {
  Context& context = *Context::of(device);
  const auto read = [&] {
    const std::scoped_lock turn(hdf5_turns);
    return io::read_particles(file);
  };
  state_ = context.call("starting", [&] { return State::start(context, read(), file, settings); });
}

Settings Simulation::settings_in(const std::string& config) {
  const io::TomlFile text("settings", config);
  refuse_a_schedule(text.values());
  Settings settings;
  text.assign_to(schema_of(settings));
  return settings;
}

void Simulation::run(double until) {
  state_->context.call(
      "evolving",
      [&] {
        if (!(until >= state_->time() && isfinite(until)))
          throw fieldwalk::InputError("until is {}, but it is an absolute time, and the simulation is at {}", until,
                                      state_->time());
        if (!engine::has_reached(state_->time(), until)) state_->advance({.until = until});
      },
      Context::Cancel::between_steps);
}

void Simulation::step(Index count) {
  if (count < 1 || count > Index{1} << 50)
    throw fieldwalk::InputError("the count of steps is {}, but must be from 1 to 2^50", count);
  state_->context.call(
      "evolving", [&] { state_->advance({.steps = state_->run.steps() + count}); }, Context::Cancel::between_steps);
}

void Simulation::update(const Particles& changed) {
  state_->edit([&](engine::Simulation& simulation) {
    engine::Particles particles = simulation.snapshot(false).particles;
    const auto replace = [](const char* name, const Array& given, auto& values) {
      if (given.shape.empty()) return;
      if constexpr (std::is_same_v<decltype(values[0]), Vec3d&>) {
        require_shape(name, given, {std::ssize(values), 3});
        values = host_points(name, given);
      } else {
        require_shape(name, given, {std::ssize(values)});
        values = host_values<double>(name, given);
      }
    };
    if (!changed.internal_energies.shape.empty() && simulation.settings().eos != Eos::adiabatic)
      throw fieldwalk::InputError("internal_energies follow from the equation of state, unless it is adiabatic");
    replace("positions", changed.positions, particles.positions);
    replace("velocities", changed.velocities, particles.velocities);
    replace("masses", changed.masses, particles.masses);
    replace("internal_energies", changed.internal_energies, particles.internal_energies);
    simulation.change_particles(particles);
  });
}

void Simulation::add_particles(const Particles& added) {
  state_->edit([&](engine::Simulation& simulation) {
    if (added.sink_count > 0 && !simulation.settings().sinks)
      throw fieldwalk::InputError("sinks can be added only to a simulation that has the setting {}", Key{"sinks"});
    const HostArray<Uint64> ids = simulation.sorted_ids();
    const engine::Particles particles = particles_of(added, ids.back() + 1);
    for (const Uint64 id : particles.ids) {
      if (std::ranges::binary_search(ids, id)) throw fieldwalk::InputError("there is a particle {} already", id);
    }
    simulation.add_particles(particles);
  });
}

void Simulation::remove_particles(const Array& ids) {
  state_->edit([&](engine::Simulation& simulation) {
    const HostArray<Uint64> removed = host_values<Uint64>("ids", ids);
    const HostArray<Uint64> present = simulation.sorted_ids();
    for (const Uint64 id : removed) {
      if (!std::ranges::binary_search(present, id)) throw fieldwalk::InputError("there is no particle {}", id);
    }
    simulation.remove_particles({removed.begin(), removed.end()});
  });
}

void Simulation::add_rates(std::function<Rates(const StepState&)> function) {
  state_->edit([&](engine::Simulation& simulation) {
    simulation.add_term(engine::callers_term(++state_->callers_terms,
                                             std::bind_front(call_for_rates, std::ref(state_->context), function)));
  });
}

double Simulation::time() const {
  return state_->context.call("", [&] { return state_->time(); });
}

Index Simulation::steps() const {
  return state_->context.call("", [&] { return state_->run.steps(); });
}

Snapshot Simulation::snapshot() const {
  engine::Snapshot now = state_->context.call("", [&] { return state_->run.snapshot(state_->run.settings().gravity); });
  engine::Particles& own = now.particles;
  const Index sink_count = state_->run.settings().sinks ? own.counts[engine::sink_type] : 0;
  return {{array_of(own.positions), array_of(std::move(own.masses)), array_of(own.velocities),
           array_of(std::move(own.internal_energies)), array_of(std::move(own.ids)), own.time, sink_count},
          array_of(std::move(now.densities)),
          array_of(std::move(now.smoothing_lengths)),
          array_of(now.accelerations),
          array_of(std::move(now.potentials))};
}

Table Simulation::energies() const {
  return state_->context.call("", [&] {
    return table_of(io::log_columns(state_->run.history().log, state_->run.settings()),
                    std::ssize(state_->run.history().log));
  });
}

std::string Simulation::settings() const { return to_text(settings_json(state_->run.settings())); }

std::string Simulation::report() const {
  return state_->context.call("drawing", [&] {
    fieldwalk::Device& device = *state_->context.device();
    const engine::Run& run = state_->run;
    const std::optional<Vec3d> box = engine::vector_of(run.settings().box);
    engine::Overview present;
    const engine::Particles particles = run.snapshot(false).particles;
    if (box && run.settings().cosmology) {
      present.cosmic.push_back(cosmic_moment(device, particles, *box));
    } else {
      add_moment(present, device, smoothed(device, particles, box), box,
                 std::span(particles.positions).last(run.settings().sinks ? particles.counts[engine::sink_type] : 0));
    }
    return fieldwalk::run::report_of(report_on_run(run.result(), present, state_->units), state_->monitor.warnings());
  });
}

void Simulation::save(const std::filesystem::path& file, bool overwrite, bool single_precision) const {
  state_->context.call("writing", [&] {
    io::check_destination(file, overwrite);
    const engine::Snapshot now = state_->run.snapshot(false);
    io::PartialFile partial(file);
    const std::scoped_lock turn(hdf5_turns);
    io::write_gadget_hdf5(partial.path(), now, state_->run.settings(),
                          {state_->units, engine::record_of(state_->run.settings()), single_precision});
    partial.publish();
  });
}

Settings read_settings(const std::filesystem::path& file) { return settings_for(file, table_value()); }

}  // namespace fieldwalk::v1::sph

fieldwalk::v1::sph::Settings fieldwalk::v1::detail::settings_for(const std::filesystem::path& file,
                                                                 const Value& given) {
  sph::Settings settings;
  assign(settings, fieldwalk::sph::inherited_values(file, sph::notes_in(file).settings, given));
  assign(settings, given);
  return settings;
}

void fieldwalk::v1::detail::assign(sph::Settings& settings, const Value& given) {
  sph::refuse_a_schedule(given);
  schema_of(settings).assign(given);
}
