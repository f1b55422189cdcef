// Changes a Simulation while all its particles are at one time.
#include "sph/integrate/simulation.h"
#include "sph/sinks/accretion.h"

namespace fieldwalk::sph {
namespace {

template <class State>
auto& catalogue_in(State& state) {
  if (!state.catalogue) throw RunError("a checkpoint of version 1 must be resumed before it is changed");
  return *state.catalogue;
}

}  // namespace

void Simulation::add_particles(const Particles& added) {
  check_particles(added);
  edit([&](Checkpoint& state) {
    const Particles others = without_sinks(added, state.sinks).value_or(added);
    add_rows(catalogue_in(state), state.fields, catalogue_of(others), download_fields(first_fields(others)));
  });
}

void Simulation::remove_particles(const std::vector<Uint64>& ids) {
  edit([&](Checkpoint& state) {
    remove_rows(catalogue_in(state), state.fields, ids);
    std::erase_if(state.sinks.all, [&](const Sink& sink) { return std::ranges::count(ids, sink.id) > 0; });
  });
}

void Simulation::change_particles(const Particles& changed) {
  check_particles(changed);
  edit([&](Checkpoint& state) {
    Sinks moved;
    const Particles others = without_sinks(changed, moved).value_or(changed);
    for (std::size_t i = 0; i < moved.all.size(); ++i) state.sinks.all.at(i) = moved.all[i];
    catalogue_in(state).masses = others.masses;
    HostFields fresh = download_fields(first_fields(others));
    for (const auto& key : {field::position, field::velocity}) state.fields[key] = std::move(fresh[key]);
    state.fields[field::mass] = std::move(fresh[field::mass]);
    // Under any other equation of state, the field is the account of all the work done.
    if (settings().eos == Eos::adiabatic)
      state.fields[field::internal_energy] = std::move(fresh[field::internal_energy]);
    if (settings().sinks) state.fields[exact_mass_field] = std::move(fresh[exact_mass_field]);
  });
}

void Simulation::add_term(std::function<TermFactory> factory) {
  const Checkpoint before = checkpoint();
  term_factories_.push_back(std::move(factory));
  try {
    find_forces_anew(before);
  } catch (...) {
    term_factories_.pop_back();
    if (comm().is_serial()) restore(before, {});
    throw;
  }
  // Finding the forces anew changes their last bits, which a term that adds nothing must not.
  if (!comm().all_reduce_any(!terms_.back()->is_idle())) restore(before, {});
}

void Simulation::edit(const std::function<void(Checkpoint&)>& change) {
  const Checkpoint before = checkpoint();
  Checkpoint state = before;
  change(state);
  if (comm().all_reduce_sum(std::ssize(catalogue_in(state).ids)) == 0 && state.sinks.all.empty())
    throw InputError("no particles would be left");
  try {
    find_forces_anew(state);
  } catch (...) {
    if (comm().is_serial()) restore(before, {});
    throw;
  }
}

void Simulation::find_forces_anew(const Checkpoint& state) {
  if (!is_synchronised()) throw RunError("particles can be changed only while all are at one time");
  const double before = totals().conserved_energy();
  // In a cycle of no length, a step moves nothing.
  clock_.cycle_start = clock_.cycle_end;
  sinks_ = state.sinks;
  fields_ = {};
  load(catalogue_in(state), upload_fields(device_, state.fields));
  advance(1, {}, true);
  plan_steps();
  radiated_ += (before - totals().conserved_energy()) / (model_.units.mass * model_.units.specific_energy());
}

}  // namespace fieldwalk::sph
