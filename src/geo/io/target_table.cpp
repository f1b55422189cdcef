#include "geo/io/target_table.h"

#include "geo/io/length_columns.h"

namespace fieldwalk::io {
namespace {

Names centre_names(int axis) {
  const char letter = std::string_view("xyz").at(axis);
  Names names;
  for (const char* pattern : {"{}c", "{}_centre", "{}_center", "centroid_{}"})
    names.push_back(fmt::format(fmt::runtime(pattern), letter));
  std::ranges::copy(*std::array{&x_names, &y_names, &z_names}.at(axis), std::back_inserter(names));
  return names;
}

Names size_names(int axis) {
  Names names;
  for (const char* pattern : {"d{}", "{}inc", "{}_size", "size_{}", "dim_{}", "{}_length"})
    names.push_back(fmt::format(fmt::runtime(pattern), std::string_view("xyz").at(axis)));
  return names;
}

/// Two or three columns of lengths.
class VectorColumns {
 public:
  template <class UsualNames>
  VectorColumns(const Table& table, LengthUnits& units, std::span<std::string* const> names, const UsualNames& usual) {
    for (int axis = 0; axis < std::ssize(names); ++axis) {
      const std::size_t column = table.column(names[axis]->empty() ? usual(axis) : Names{*names[axis]});
      *names[axis] = table.name(column);
      columns_.push_back(units.column(table, column));
    }
  }

  Vec3d read(std::size_t row, double absent) {
    return {columns_[0].read(row), columns_[1].read(row), columns_.size() > 2 ? columns_[2].read(row) : absent};
  }

 private:
  std::vector<LengthColumn> columns_;
};

std::vector<Vec3d> read_sizes(const Table& table, LengthUnits& units, geo::config::Targets& given, std::size_t axes) {
  if (!given.cell.empty()) return {table.rows(), geo::vector_of(given.cell, 1)};
  if (given.dx.empty() && given.dy.empty() && !table.find(size_names(0)) && !table.find(size_names(1))) {
    if (given.discretisation.empty()) return {};
    throw InputError("{}: has no columns dx, dy and dz, so targets.discretisation needs targets.cell",
                     table.path().string());
  }
  const std::array names{&given.dx, &given.dy, &given.dz};
  VectorColumns columns(table, units, std::span(names).first(axes), size_names);
  std::vector<Vec3d> sizes(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Vec3d size = sizes[row] = columns.read(row, 1);
    if (!(smallest_component(size) > 0)) throw InputError("{}: a block's sizes must be positive", table.place(row));
  }
  return sizes;
}

}  // namespace

geo::TargetTable read_targets(geo::config::Settings& job, const Names& required, const Names& optional,
                              std::optional<DomainLog> log, Monitor& monitor, const HeldTables& held) {
  geo::config::Targets& given = *job.targets;  // NOLINT: only a job with targets comes here.
  const auto names_of = [](const std::string& name, int axis) {
    return name.empty() ? centre_names(axis) : Names{name};
  };
  Names expected = names_of(given.x, 0);
  std::ranges::copy(names_of(given.y, 1), std::back_inserter(expected));
  const Table table = held.open(given.file, monitor, expected);
  LengthUnits units(table, table.column(names_of(given.x, 0)), table.column(names_of(given.y, 1)),
                    job.reserves ? std::optional(job.reserves->length_unit) : std::nullopt, monitor);
  const std::size_t axes = geo::is_2d_job(job) ? 2 : 3;
  const std::array names{&given.x, &given.y, &given.z};
  VectorColumns centres(table, units, std::span(names).first(axes), centre_names);
  geo::FreeBlocks blocks{.sizes = read_sizes(table, units, given, axes)};
  for (std::size_t row = 0; row < table.rows(); ++row) blocks.centres.push_back(centres.read(row, 0));

  Names wanted = required;
  std::ranges::copy_if(optional, std::back_inserter(wanted),
                       [&](const std::string& name) { return table.find({name}).has_value(); });
  for (const std::string& name : wanted) {
    LengthColumn column(table, table.column({name}));
    std::vector<double>& values = blocks.columns[name] = std::vector<double>(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) values[row] = column.read(row);
  }
  std::vector<int> domains;
  if (log && table.find({log->column})) {
    const CodeColumn codes(table, log->column, log->codes, monitor);
    for (std::size_t row = 0; row < table.rows(); ++row) domains.push_back(codes.read(row));
  }
  const geo::BlockGrid like{.discretisation = geo::counts_of(given.discretisation),
                            .axes = geo::grid_axes(geo::vector_of(given.angles, 0))};
  return {geo::all_blocks(std::move(blocks), like), std::move(domains)};
}

}  // namespace fieldwalk::io
