#include "sph/particles/checkpoint.h"

namespace fieldwalk::sph {

void keep_rows(Catalogue& catalogue, const std::vector<bool>& is_kept) {
  const Layout before{catalogue.counts};
  for (Dataset& dataset : catalogue.datasets)
    keep_rows(dataset.bytes, is_kept, before.first_of(dataset.type), dataset.row_bytes());
  for (Index i = 0; i < std::ssize(is_kept); ++i) {
    if (!is_kept[i]) --catalogue.counts[type_at(before.totals, i)];
  }
  keep_rows(catalogue.ids, is_kept);
  keep_rows(catalogue.masses, is_kept);
}

void keep_rows(HostFields& fields, const std::vector<bool>& is_kept) {
  for (Field<HostArray>& field : fields) std::visit([&](auto& values) { keep_rows(values, is_kept); }, field.values);
}

void remove_rows(Catalogue& catalogue, HostFields& fields, std::vector<Uint64> ids) {
  std::ranges::sort(ids);
  std::vector<bool> is_kept(catalogue.ids.size());
  for (std::size_t i = 0; i < is_kept.size(); ++i) is_kept[i] = !std::ranges::binary_search(ids, catalogue.ids[i]);
  keep_rows(catalogue, is_kept);
  keep_rows(fields, is_kept);
}

void add_rows(Catalogue& catalogue, HostFields& fields, const Catalogue& added, const HostFields& new_fields) {
  for (const Field<HostArray>& field : new_fields) {
    if (!fields.has(field.name)) throw InputError("the new particles have a field {} that the others lack", field.name);
  }
  const auto insert = [&](auto& values, const auto& more, Scope scope) {
    Index end = 0, first = 0;
    for (int type = 0; type < types_in(scope); first += added.counts[type++]) {
      end += catalogue.counts[type];
      values.insert(values.begin() + end + first, more.begin() + first, more.begin() + first + added.counts[type]);
    }
  };
  insert(catalogue.ids, added.ids, Scope::all);
  insert(catalogue.masses, added.masses, Scope::all);
  for (Field<HostArray>& field : fields) {
    const auto extend = [&]<class T>(HostArray<T>& values) {
      if (!new_fields.has(field.name)) return insert(values, HostArray<T>(added.ids.size(), T{}), field.scope);
      insert(values, new_fields[FieldKey<T>{field.name.c_str(), field.scope}], field.scope);
    };
    std::visit(extend, field.values);
  }
  for (int type = 0; type < particle_types; ++type) catalogue.counts[type] += added.counts[type];
  for (Dataset& dataset : catalogue.datasets)
    dataset.bytes.resize(catalogue.counts[dataset.type] * dataset.row_bytes(), 0);
}

}  // namespace fieldwalk::sph
