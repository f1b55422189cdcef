#include "cli/result.h"

namespace fieldwalk::cli {

void Result::write(io::ResultFolder& folder) const {
  for (const io::NamedTable& table : tables) {
    io::write_csv(folder.stage(table.name + ".csv"), table.columns, table.rows);
    if (!table.is_also_geo_eas) continue;
    io::GeoEasWriter writer(folder.stage(table.name + ".dat"), "Samples from fieldwalk", table.columns);
    writer.add_rows(table.rows);
    writer.close();
  }
  for (const auto& [name, text] : texts) io::write_bytes(folder.stage(name), text);
  if (realisations != nullptr) realisations->save(folder.stage("realisations.npy"));
  if (write_others) write_others(folder);
}

}  // namespace fieldwalk::cli
