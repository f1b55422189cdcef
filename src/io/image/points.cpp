#include "io/image/points.h"

#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "io/csv_writer.h"
#include "io/image/markups.h"
#include "io/table.h"

namespace fieldwalk::io {
namespace {

PointSet read_lines(const Path& path, const std::optional<Grid>& grid) {
  std::istringstream lines(read_text(path));
  PointSet points;
  std::string kind;
  std::optional<double> promised;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const std::vector<std::string_view> words = split_words(std::string_view(line).substr(0, line.find('#')), " \t\r,");
    if (words.empty()) continue;
    const bool is_header = words.size() == 1 && points.positions.empty() && !promised;
    if (is_header && (words[0] == "point" || words[0] == "index")) {
      kind = words[0];
    } else if (is_header && !kind.empty()) {
      promised = parse_number(words[0]).value_or(0);
    } else {
      const auto coordinate = [&](std::size_t i) {
        return words.size() == 3 ? parse_number(words[i]).value_or(NAN) : NAN;
      };
      points.positions.push_back({coordinate(0), coordinate(1), coordinate(2)});
      if (!is_finite(points.positions.back()))
        throw InputError("{}, line {}: a point is three numbers, x y z", path.string(), number);
    }
  }
  if (promised && *promised != static_cast<double>(points.positions.size())) {
    throw InputError("{}: its header counts {} points, but it has {}", path.string(), *promised,
                     points.positions.size());
  }
  if (kind != "index") return points;
  if (!grid)
    throw InputError("{}: has voxel indices, but their grid is not known here; give millimetres", path.string());
  for (Vec3d& point : points.positions) point = apply(grid->to_world, point);
  return points;
}

/// Slicer's tables name their columns after their frame.
PointSet read_csv(const Path& path, Monitor& monitor) {
  const Table table(path);
  const bool is_ras = !table.find({"x", "l"}) && table.find({"r"});
  const std::array axes{table.column({"x", "l", "r"}), table.column({"y", is_ras ? "a" : "p"}),
                        table.column({"z", "s"})};
  const std::optional<std::size_t> label = table.find({"label", "name", "id"});
  if (table.columns() > (label ? 4 : 3))
    monitor.warn(fmt::format("{}: only the coordinates and the labels are used", path.string()));
  PointSet points;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    points.positions.push_back(
        in_lps({table.number(row, axes[0]), table.number(row, axes[1]), table.number(row, axes[2])}, is_ras));
    points.labels.push_back(label ? table.text(row, *label) : "");
  }
  return points;
}

bool begins_with_a_number(const Path& path) {
  const std::string text = read_text(path);
  const std::vector<std::string_view> words = split_words(std::string_view(text).substr(0, 200), " \t\r\n,");
  return !words.empty() && parse_number(words[0]);
}

}  // namespace

PointSet read_points(const Path& path, Monitor& monitor, const std::optional<Grid>& grid) {
  PointSet points;
  if (has_suffix(path, ".json")) {
    points = read_markups(path, monitor);
  } else if (has_suffix(path, ".fcsv")) {
    points = read_fiducials(path);
  } else {
    points = has_suffix(path, ".csv") && !begins_with_a_number(path) ? read_csv(path, monitor) : read_lines(path, grid);
  }
  if (points.positions.empty()) throw InputError("{}: has no points", path.string());
  points.labels.resize(points.positions.size());
  return points;
}

void check_points_name(const Path& path) {
  for (const char* suffix : {".txt", ".pts", ".csv", ".fcsv", ".mrk.json"}) {
    if (has_suffix(path, suffix)) return;
  }
  throw InputError("{}: the name of the points to write must end in .txt, .pts, .csv, .fcsv or .mrk.json",
                   path.string());
}

void write_points(const Path& path, const PointSet& points, const std::vector<bool>& was_outside) {
  if (has_suffix(path, ".json")) return write_markups(path, points, was_outside);
  if (has_suffix(path, ".fcsv")) return write_fiducials(path, points, was_outside);
  if (has_suffix(path, ".csv")) {
    return write_csv(path, "x,y,z,label,outside", std::ssize(points.positions), [&](CsvRow& row, Index i) {
      row << points.positions[i] << points.labels[i] << (was_outside[i] ? "1" : "0");
    });
  }
  std::string text = has_suffix(path, ".pts") ? fmt::format("point\n{}\n", points.positions.size()) : "";
  for (const Vec3d& point : points.positions) text += fmt::format("{} {} {}\n", point.x, point.y, point.z);
  write_bytes(path, text);
}

}  // namespace fieldwalk::io
