#include "cli/geo/sample_columns.h"

namespace fieldwalk::cli {

void write_samples(io::ResultFolder& folder, const std::string& stem, const Deposit& deposit, const io::Columns& more) {
  const geo::Samples& samples = deposit.samples();
  const std::vector<int> holes = hole_numbers(samples);
  io::Columns columns = io::xyz_columns([&](Index i) { return samples.positions[i]; });
  columns.push_back(io::column_of("value", samples.values));
  columns.insert(columns.end(), more.begin(), more.end());
  if (!holes.empty())
    columns.push_back({"hole", [&](Index i) { return holes[i] + 1; }, false,
                       [&](Index i) -> std::string_view { return samples.holes[i]; }});
  deposit.add_domain_column(columns, samples.domains);
  io::write_csv(folder.stage(stem + ".csv"), columns, samples.size());
  if (!deposit.settings().writes_geo_eas) return;
  io::GeoEasWriter writer(folder.stage(stem + ".dat"), "Samples from fieldwalk", columns);
  writer.add_rows(samples.size());
  writer.close();
}

}  // namespace fieldwalk::cli
