#include "image/io/points.h"

#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "image/io/geometry.h"
#include "image/io/markups.h"
#include "io/table/csv_writer.h"
#include "io/table/table.h"

namespace fieldwalk::io {
namespace {

const Names point_names{"x", "y", "z", "l", "p", "r", "a", "s", "label", "name", "id"};

/// elastix begins with "point", "index" or neither, and then the count. Returns whether the points are indices.
bool check_titles(const Table& table, Monitor& monitor) {
  for (const std::string& title : table.titles()) {
    const std::optional<double> count = parse_number(title);
    if (count && *count != static_cast<double>(table.rows()))
      throw InputError("{}: its header counts {} points, but it has {}", table.path().string(), *count, table.rows());
    if (!count && lower_case(title) != "index" && lower_case(title) != "point")
      monitor.warn(fmt::format("{}: '{}' is taken for a title", table.path().string(), excerpt(title)));
  }
  if (std::ranges::count(table.titles(), "index", lower_case) > 0) return true;
  if (std::ranges::count(table.titles(), "point", lower_case) > 0 ||
      std::ranges::none_of(table.titles(), [](const std::string& title) { return parse_number(title).has_value(); }))
    return false;
  monitor.warn(fmt::format(
      "{}: it begins with a count alone, so its points are voxel indices, as in elastix; for millimetres, put a line "
      "'point' first",
      table.path().string()));
  return true;
}

/// A column of coordinates, whose name may end in a unit, as "x (cm)" does.
struct CoordinateColumn {
  std::size_t column = 0;
  double millimetres = 1;
  bool counts_voxels = false;
};

std::optional<CoordinateColumn> find_coordinate(const Table& table, const Names& names) {
  static const std::set<std::string_view> voxel_units{"voxel", "voxels", "vox", "pixel", "pixels", "px", "index"};
  const std::optional<std::size_t> plain = table.find(names);
  for (std::size_t column = plain.value_or(0); column < (plain ? *plain + 1 : table.columns()); ++column) {
    const std::string name = lower_case(table.name(column));
    const std::vector<std::string_view> words = split_words(name, " \t_-./()[]");
    if (words.size() < 2 || std::ranges::count(names, words[0]) == 0) continue;
    if (voxel_units.contains(words.back())) return CoordinateColumn{column, 1, true};
    // Only brackets show that a word is meant as a unit.
    if (!plain && !millimetres_in(words.back()) && name.find_first_of("([") == std::string::npos) continue;
    return CoordinateColumn{
        column, with_error_context(table.path().string(), [&] { return require_length_unit(words.back()); })};
  }
  return plain ? std::optional(CoordinateColumn{*plain}) : std::nullopt;
}

std::vector<CoordinateColumn> coordinate_columns(const Table& table, bool is_ras, int dimensions) {
  if (!table.has_header()) {
    if (std::cmp_less(table.columns(), dimensions) || (table.columns() > 3 && !table.text(0, 3).empty()))
      throw InputError("{}: a point is {}; other columns need a header", table.place(0),
                       dimensions == 2 ? "two numbers, x y" : "three numbers, x y z");
    std::vector<CoordinateColumn> axes{{0}, {1}, {2}};
    axes.resize(dimensions);
    return axes;
  }
  const auto column = [&](const Names& names) {
    const std::optional<CoordinateColumn> found = find_coordinate(table, names);
    return found ? *found : CoordinateColumn{table.column(names)};
  };
  std::vector axes{column({"x", "l", "r"}), column({"y", is_ras ? "a" : "p"})};
  if (dimensions == 3) axes.push_back(column({"z", "s"}));
  if (std::ranges::count(axes, true, &CoordinateColumn::counts_voxels) % dimensions != 0)
    throw InputError("{}: some of its coordinates are voxels, and some lengths", table.path().string());
  return axes;
}

PointSet read_point_table(const Path& path, Monitor& monitor, const std::optional<Grid>& grid, int dimensions) {
  const Table table(path, monitor, point_names);
  // Slicer's tables name their columns after their frame.
  const bool is_ras = !find_coordinate(table, {"x", "l"}) && find_coordinate(table, {"r"});
  const bool has_index_title = !table.has_header() && check_titles(table, monitor);
  const std::vector<CoordinateColumn> axes = coordinate_columns(table, is_ras, dimensions);
  const bool are_indices = has_index_title || axes[0].counts_voxels;
  if (are_indices && !grid)
    throw InputError("{}: has voxel indices, but their grid is not known here; give millimetres", path.string());

  const std::optional<std::size_t> defined = table.find({"defined"});
  const std::optional<std::size_t> label = table.find({"label", "name", "id"});
  if (table.has_header() && table.columns() > axes.size() + (label ? 1 : 0))
    monitor.warn(fmt::format("{}: only the coordinates and the labels are used", path.string()));

  PointSet points{.were_indices = are_indices};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string name = label ? table.text(row, *label) : "";
    if (defined && table.parse(row, *defined) == 0) {
      points.skip_unplaced(path, name, monitor);
      continue;
    }
    const auto along = [&](const CoordinateColumn& axis) { return table.number(row, axis.column) * axis.millimetres; };
    const Vec3d given{along(axes[0]), along(axes[1]), dimensions == 3 ? along(axes[2]) : 0};
    points.positions.push_back(are_indices && grid ? apply(grid->to_world, given) : in_lps(given, is_ras));
    points.labels.push_back(name);
  }
  return points;
}

/// Leaves out the points whose partners were never placed.
PointSet with_partners(const PointSet& points, const std::vector<std::size_t>& unplaced_partners) {
  PointSet kept;
  for (std::size_t place = 0, i = 0; i < points.positions.size(); ++place) {
    if (std::ranges::binary_search(points.unplaced, place)) continue;
    if (!std::ranges::binary_search(unplaced_partners, place)) {
      kept.positions.push_back(points.positions[i]);
      kept.labels.push_back(points.labels[i]);
    }
    ++i;
  }
  return kept;
}

}  // namespace

void PointSet::skip_unplaced(const Path& path, const std::string& label, Monitor& monitor) {
  unplaced.push_back(positions.size() + unplaced.size());
  monitor.warn(fmt::format("{}: the point '{}' has not been placed, and is left out", path.string(),
                           label.empty() ? std::to_string(unplaced.back() + 1) : label));
}

PointSet read_points(const Path& path, Monitor& monitor, const std::optional<Grid>& grid, int dimensions) {
  PointSet points;
  if (has_suffix(path, ".json")) {
    points = read_markups(path, monitor);
  } else if (has_suffix(path, ".fcsv")) {
    points = read_fiducials(path, monitor);
  } else {
    points = read_point_table(path, monitor, grid, dimensions);
  }
  points.dimensions = dimensions;
  if (dimensions == 2) {
    for (Vec3d& point : points.positions) point.z = 0;
  }
  if (points.positions.empty()) throw InputError("{}: has no points", path.string());
  const auto far = std::ranges::find_if(points.positions, [](Vec3d point) { return !(length(point) < 1e9); });
  if (far != points.positions.end())
    throw InputError("{}: point {} lies over 1e9 mm away", path.string(), far - points.positions.begin() + 1);
  return points;
}

std::pair<PointSet, PointSet> read_landmarks(const Path& fixed, const Path& moving, Monitor& monitor,
                                             const std::optional<Grid>& fixed_grid,
                                             const std::optional<Grid>& moving_grid, int dimensions) {
  const PointSet from = read_points(fixed, monitor, fixed_grid, dimensions);
  const PointSet to = read_points(moving, monitor, moving_grid ? moving_grid : fixed_grid, dimensions);
  if (to.were_indices && !moving_grid) {
    monitor.warn(
        fmt::format("{}: its indices are taken to count the fixed grid's voxels; if the moving scan has "
                    "another grid, name that scan with {}",
                    moving.string(), Key{"moving_like"}));
  }
  const auto listed = [](const PointSet& points) { return points.positions.size() + points.unplaced.size(); };
  if (listed(from) != listed(to) || from.unplaced == to.unplaced) return {from, to};
  std::pair pairs{with_partners(from, to.unplaced), with_partners(to, from.unplaced)};
  if (pairs.first.positions.empty())
    throw InputError("{} and {}: no point has been placed in both", fixed.string(), moving.string());
  monitor.warn(fmt::format("{} and {}: the partners of the points that have not been placed are left out too",
                           fixed.string(), moving.string()));
  return pairs;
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
  const bool has_z = points.dimensions == 3;
  if (has_suffix(path, ".csv")) {
    return write_csv(path, has_z ? "x,y,z,label,outside" : "x,y,label,outside", std::ssize(points.positions),
                     [&](CsvRow& row, Index i) {
                       for (int axis = 0; axis < points.dimensions; ++axis) row << component(points.positions[i], axis);
                       row << points.labels[i] << (was_outside[i] ? "1" : "0");
                     });
  }
  std::string text = has_suffix(path, ".pts") ? fmt::format("point\n{}\n", points.positions.size()) : "";
  for (const Vec3d& point : points.positions)
    text += has_z ? fmt::format("{} {} {}\n", point.x, point.y, point.z) : fmt::format("{} {}\n", point.x, point.y);
  write_bytes(path, text);
}

}  // namespace fieldwalk::io
