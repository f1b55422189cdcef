#include "sph/parallel/domain.h"

#include "sph/parallel/decomposition.h"

namespace fieldwalk::sph {
namespace {

// A lone rank has none of these, but for the last once it has lost gas.
constexpr FieldKey<Uint64> id_field{"Id", Scope::all, Output::none};
constexpr FieldKey<int> type_field{"Type", Scope::all, Output::none};
constexpr FieldKey<Uint64> home_rank_field{"HomeRank", Scope::all, Output::none};
constexpr FieldKey<int> home_place_field{"HomePlace", Scope::all, Output::none};

FieldView view_of(const Field<Buffer>& field) {
  return std::visit([](const auto& values) { return FieldView(values); }, field.values);
}

/// A particle costs a step whenever it is active, and its part of the trees at every step of any other.
HostArray<float> work_of(Communicator& comm, const HostArray<float>& max_timesteps, double span) {
  constexpr float tree_fraction = 0.1f;
  HostArray<float> steps =
      converted(max_timesteps, [&](float dt) { return static_cast<float>(dt > 0 ? clamp(span / dt, 1.0, 1e9) : 1.0); });
  const float max_steps = comm.all_reduce_max(steps.empty() ? 1 : std::ranges::max(steps));
  for (float& own : steps) own += tree_fraction * max_steps;
  return steps;
}

/// Sends each particle to its rank, in one message for the gas and one for the rest. Returns the new count of gas.
Index migrate(Communicator& comm, const Buffer<Uint64>& ranks, Index gas, DeviceFields& fields) {
  std::vector<FieldView> gas_views, other_views;
  for (const Field<Buffer>& field : fields) {
    gas_views.push_back(view_of(field));
    if (field.scope == Scope::all) other_views.push_back(view_of(field));
  }
  Handover of_gas(comm, ranks, {0, gas}, gas_views);
  Handover of_others(comm, ranks, {gas, ranks.size() - gas}, other_views);
  const Buffer<int> staying = joined(of_gas.staying(), of_others.staying());
  for (Field<Buffer>& field : fields) {
    const Buffer<int>& kept = field.scope == Scope::gas ? of_gas.staying() : staying;
    std::visit([&](auto& values) { values = gather(values, kept); }, field.values);
  }

  of_gas.exchange();
  of_others.exchange();
  std::size_t gas_field = 0, other_field = 0;
  for (Field<Buffer>& field : fields) {
    const auto assemble = [&]<class T>(Buffer<T>& kept) {
      Buffer<T> all(ranks.device(), of_gas.size() + (field.scope == Scope::all ? of_others.size() : 0));
      of_gas.assemble(gas_field++, kept, 0, all, 0);
      if (field.scope == Scope::all)
        of_others.assemble(other_field++, kept, of_gas.staying().size(), all, of_gas.size());
      kept = std::move(all);
    };
    std::visit(assemble, field.values);
  }
  return of_gas.size();
}

/// Sends these fields home in one message, and puts them in their places among `count`.
void send_batch(Route& route, const Buffer<int>& home_places, Index count,
                const std::vector<const Field<Buffer>*>& fields, HostFields& result) {
  std::vector<FieldView> views{home_places};
  for (const Field<Buffer>* field : fields) views.push_back(view_of(*field));
  const Message came = route.send_fields(views);
  const Buffer<int> places = came.unpacked<int>(0);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Field<Buffer>& field = *fields[i];
    const auto unpack_in_order = [&]<class T>(const Buffer<T>& /*held*/) {
      Buffer<T> ordered(places.device(), count);
      scatter(came.unpacked<T>(i + 1), places, ordered);
      result.add({field.name, field.scope, field.output, ordered.download()});
    };
    std::visit(unpack_in_order, field.values);
  }
}

}  // namespace

void Domain::reset(Catalogue catalogue, DeviceFields& fields) {
  catalogue_ = std::move(catalogue);
  layout_ = layout_of(catalogue_.counts, comm_);
  gas_ = catalogue_.counts[0];
  has_lost_gas_ = false;
  if (comm_.is_serial()) return;
  Device& device = fields[field::mass].device();
  HostArray<int> types;
  for (int type = 0; type < particle_types; ++type) types.insert(types.end(), catalogue_.counts[type], type);
  fields.add(id_field, upload(device, catalogue_.ids));
  fields.add(type_field, upload(device, types));
  fields.add(home_rank_field, upload(device, HostArray<Uint64>(types.size(), comm_.rank())));
  fields.add(home_place_field, sequence(device, std::ssize(types)));
}

Index Domain::home_place_of(const DeviceFields& held, Index particle) const {
  return has_lost_gas_ ? held[home_place_field].read(particle) : particle;
}

Uint64 Domain::id_of(const DeviceFields& held, Index particle) const {
  return comm_.is_serial() ? catalogue_.ids[home_place_of(held, particle)] : held[id_field].read(particle);
}

int Domain::type_of(const DeviceFields& held, Index particle) const {
  return comm_.is_serial() ? type_at(catalogue_.counts, home_place_of(held, particle))
                           : held[type_field].read(particle);
}

bool Domain::needs_balancing(const Clock& clock) const {
  return !comm_.is_serial() &&
         (clock.updates - balanced_at_.updates >= 8 * layout_.size() || clock.steps - balanced_at_.steps >= 64);
}

void Domain::balance(const Clock& clock, double span, DeviceFields& held) {
  const Decomposition decomposition = decompose(comm_, held[field::position], [&](const Buffer<int>& sample) {
    return work_of(comm_, gather(held[field::max_timestep], sample).download(), span);
  });
  gas_ = migrate(comm_, decomposition.ranks, gas_, held);
  frame_ = decomposition.frame;
  extent_ = static_cast<float>(length(decomposition.box.sides()) / 2);
  balanced_at_ = clock;
}

void Domain::remove_gas(const Buffer<int>& kept, DeviceFields& held) {
  const Index count = held[field::mass].size();
  if (!held.has(home_place_field.name)) held.add(home_place_field, sequence(kept.device(), count));
  has_lost_gas_ = true;
  gas_ -= count - kept.size();
  layout_.totals[0] -= comm_.all_reduce_sum(count - kept.size());
  for (Field<Buffer>& field : held) {
    const Buffer<int> own = kept.front(field.scope == Scope::gas ? gas_ : kept.size());
    std::visit([&](auto& values) { values = gather(values, own); }, field.values);
  }
}

Home Domain::bring_home(const DeviceFields& held, const DeviceFields& wanted) const {
  Home home{layout_, catalogue_, comm_.is_serial() ? download_fields(wanted) : send_home(held, wanted)};
  if (!has_lost_gas_) return home;
  const Buffer<int>& places = held[home_place_field];
  const HostArray<int> left =
      comm_.is_serial()
          ? places.download()
          : Route::by_rank(comm_, held[home_rank_field].clone()).send_fields({places}).unpacked<int>(0).download();
  std::vector<bool> is_kept(catalogue_.ids.size());
  for (const int place : left) is_kept[place] = true;
  keep_rows(home.catalogue, is_kept);
  if (!comm_.is_serial()) keep_rows(home.fields, is_kept);
  home.layout = layout_of(home.catalogue.counts, comm_);
  return home;
}

HostFields Domain::send_home(const DeviceFields& held, const DeviceFields& wanted) const {
  // Nearly all particles are away from home, and both the message that leaves and the one that comes lie beside the
  // fields. Wider ones would need more memory than a step does.
  constexpr int max_message_words = 20;
  HostFields result;
  for (const Scope scope : {Scope::all, Scope::gas}) {
    const Buffer<Uint64>& homes = held[home_rank_field];
    Route route = Route::by_rank(comm_, slice(homes, 0, scope == Scope::gas ? gas_ : homes.size()));
    const Index count = scope == Scope::gas ? catalogue_.counts[0] : std::ssize(catalogue_.ids);
    std::vector<const Field<Buffer>*> batch;
    int words = 0;
    for (const Field<Buffer>& field : wanted) {
      if (field.scope != scope) continue;
      words += view_of(field).width;
      if (words > max_message_words) {
        send_batch(route, held[home_place_field], count, std::exchange(batch, {}), result);
        words = view_of(field).width;
      }
      batch.push_back(&field);
    }
    send_batch(route, held[home_place_field], count, batch, result);
  }
  return result;
}

}  // namespace fieldwalk::sph
