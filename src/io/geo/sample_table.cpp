#include "io/geo/sample_table.h"

#include "io/geo/coordinates.h"
#include "io/geo/grades.h"

namespace fieldwalk::io {

geo::Samples read_samples(PointTable& settings, std::optional<int> dimensions, Monitor& monitor) {
  const Table table(settings.file);
  GradeColumn grades(table, settings.value, "half", false);
  const auto locate = [&](std::optional<std::string>& name, const std::vector<std::string>& usual) {
    const std::size_t column = table.column(name ? std::vector{*name} : usual);
    name = table.name(column);
    return column;
  };
  const std::size_t x = locate(settings.x, x_names);
  const std::size_t y = locate(settings.y, y_names);
  if (dimensions == 2 && settings.z)
    throw InputError("{}: the job names a column for z, but its lists have two numbers", settings.file.string());
  const bool has_z = settings.z || dimensions == 3 || (!dimensions && table.find(z_names));
  const std::size_t z = has_z ? locate(settings.z, z_names) : 0;

  geo::Samples samples;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::optional<double> value = grades.read(row);
    if (!value) continue;
    samples.positions.push_back(
        {known_number(table, row, x), known_number(table, row, y), has_z ? known_number(table, row, z) : 0});
    samples.values.push_back(*value);
  }
  if (samples.size() == 0) throw InputError("{}: no row has a value of {}", settings.file.string(), settings.value);
  grades.report(monitor);
  return samples;
}

}  // namespace fieldwalk::io
