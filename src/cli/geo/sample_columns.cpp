#include "cli/geo/sample_columns.h"

namespace fieldwalk::cli {

io::NamedTable sample_table(std::string name, const Deposit& deposit, const io::Columns& more) {
  const geo::Samples& samples = deposit.samples();
  io::Columns columns = io::xyz_columns([&](Index i) { return samples.positions[i]; });
  columns.push_back(io::column_of("value", samples.values));
  columns.insert(columns.end(), more.begin(), more.end());
  if (!samples.holes.empty())
    columns.push_back({"hole", [holes = hole_numbers(samples)](Index i) { return holes[i] + 1; }, false,
                       [&](Index i) -> std::string_view { return samples.holes[i]; }});
  deposit.add_domain_column(columns, samples.domains);
  return {std::move(name), columns, samples.size(), deposit.settings().writes_geo_eas};
}

}  // namespace fieldwalk::cli
