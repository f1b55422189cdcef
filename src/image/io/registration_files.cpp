#include "image/io/registration_files.h"

#include <set>

#include "base/text.h"
#include "image/io/affine_file.h"
#include "image/io/field_files.h"
#include "io/table/table.h"

namespace fieldwalk::image {
namespace {

/// Most faults of a scan with a mask are the mask's.
std::string scan_name(const io::Path& image, const io::Path& mask) { return (mask.empty() ? image : mask).string(); }

/// Other columns are notes, unless one may have been meant for a known column that is not there.
void check_pair_columns(const io::Table& table, const io::Names& known, Monitor& monitor) {
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string& name = table.name(column);
    const std::string plain = io::plain_name(name.substr(0, 100));
    if ((name.starts_with('#') && table.has_header()) || std::ranges::count(known, plain, io::plain_name) > 0) continue;
    const auto may_be_meant = [&](const std::string& wanted) {
      return !table.find({wanted}) && ((wanted.ends_with("mask") && plain.find("mask") != std::string::npos) ||
                                       (wanted == "initial" && plain.starts_with("init")) ||
                                       4 * edit_distance(plain, io::plain_name(wanted)) < wanted.size());
    };
    if (!table.has_header() || std::ranges::any_of(known, may_be_meant))
      throw InputError("{}: the column '{}' is none of {}", table.path().string(), name,
                       list_some(known, known.size()));
    monitor.warn(fmt::format("{}: the column '{}' is not used", table.path().string(), excerpt(name)));
  }
}

/// Some file systems have no links. `staged` is the file that will have the name `target`.
void link_or_copy(const io::Path& target, const io::Path& staged, const io::Path& link) {
  std::error_code failure;
  // A killed job with the same process number may have left one.
  remove(link, failure);
  create_symlink(target, link, failure);
  if (failure) copy_file(staged, link, failure);
  if (failure) io::fail_to_write(link, failure.value());
}

}  // namespace

std::vector<io::Path> RegistrationFiles::inputs(const Settings& settings) const {
  std::vector<io::Path> all{fixed.path,          fixed_mask,        settings.initial,  truth.points.fixed,
                            truth.points.moving, truth.masks.fixed, truth.masks.moving};
  for (const auto* paths : {&moving, &moving_masks}) all.insert(all.end(), paths->begin(), paths->end());
  return all;
}

Scan read_fixed_scan(const RegistrationFiles& files, Monitor& monitor, io::CommonDimensions& dimensions) {
  Scan scan{io::to_volume(io::read_image(files.fixed, monitor, dimensions)),
            {},
            scan_name(files.fixed.path, files.fixed_mask)};
  if (!files.fixed_mask.empty()) scan.mask = io::to_volume(io::read_image(files.fixed_mask, monitor, dimensions));
  return scan;
}

InitialTransform read_initial_transform(const io::Path& path, const Grid& fixed_grid, Monitor& monitor,
                                        io::CommonDimensions& dimensions) {
  if (path.empty()) return {};
  Chain chain = read_chain({path}, monitor, dimensions);
  if (const std::optional<Affine> map = chain.linear()) {
    if (determinant(map->linear) < 0) throw InputError("{}: the transform mirrors space", path.string());
    return *map;
  }
  return chain.links.size() == 1 ? std::get<HostField>(std::move(chain.links[0])) : chain.displacements(fixed_grid);
}

Scan Phase::scan(io::CommonDimensions dimensions) const {
  if (error) std::rethrow_exception(error);
  dimensions.add(mask ? "the scan of " + name : name, image.dimensions);
  if (mask) dimensions.add(name, mask->dimensions);
  return {io::to_volume(image), mask ? std::optional(io::to_volume(*mask)) : std::nullopt, name};
}

std::vector<Phase> read_phases(const RegistrationFiles& files, std::size_t file, Monitor& monitor) {
  const io::Path mask = files.moving_masks.empty() ? "" : files.moving_masks[file];
  const std::string name = scan_name(files.moving[file], mask);
  std::vector<Phase> phases;
  try {
    io::ImageSource source(files.moving[file], files.moving_series.empty() ? "" : files.moving_series[file]);
    if (!files.moving_series_numbers.empty()) source.series_number = files.moving_series_numbers[file];
    std::vector<io::StoredImage> images = io::read_images(source, monitor);
    std::vector<io::StoredImage> masks = mask.empty() ? std::vector<io::StoredImage>{} : io::read_images(mask, monitor);
    if (!mask.empty() && masks.size() != images.size())
      throw InputError("{}: has {} volumes, but its scan has {}", mask.string(), masks.size(), images.size());
    for (std::size_t volume = 0; volume < images.size(); ++volume) {
      phases.push_back(
          {std::move(images[volume]), {}, name + (images.size() > 1 ? fmt::format(", volume {}", volume) : "")});
      phases.back().file = files.moving[file];
      if (images.size() > 1) phases.back().volume = volume;
      if (!mask.empty()) phases.back().mask = std::move(masks[volume]);
    }
  } catch (const InputError&) {
    if (files.moving.size() == 1) throw;
    phases.push_back({.name = name, .error = std::current_exception(), .file = files.moving[file]});
  }
  return phases;
}

std::vector<ListedPair> read_pairs(const io::Path& table_file, Monitor& monitor) {
  const io::Names known{"fixed", "moving",       "fixed_mask",    "moving_mask",  "initial",
                        "name",  "fixed_points", "moving_points", "fixed_labels", "moving_labels"};
  const io::Table table(table_file, monitor, known);
  check_pair_columns(table, known, monitor);
  std::vector<ListedPair> pairs;
  std::set<std::string> names;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto text = [&](std::optional<std::size_t> column) { return column ? table.text(row, *column) : ""; };
    const auto file = [&](std::optional<std::size_t> column) {
      return text(column).empty() ? io::Path() : io::named_from(table_file.parent_path(), text(column));
    };
    ListedPair pair{text(table.find({"name"}))};
    if (pair.name.empty()) pair.name = fmt::format("pair_{:03}", row);
    if (pair.name.starts_with('.') || pair.name.find('/') != std::string::npos || pair.name == "summary.json" ||
        pair.name == "report.html" || pair.name == "cohort.csv" || !names.insert(pair.name).second)
      throw InputError("{}: the name '{}' cannot be that of a folder of its own", table.place(row), pair.name);
    pair.files = {.fixed = file(table.column({"fixed"})),
                  .fixed_mask = file(table.find({"fixed_mask"})),
                  .moving = {file(table.column({"moving"}))},
                  .moving_masks = {file(table.find({"moving_mask"}))}};
    pair.initial = file(table.find({"initial"}));
    const auto both = [&](const std::string& kind) {
      const FixedAndMoving<io::Path> paths{file(table.find({"fixed_" + kind})), file(table.find({"moving_" + kind}))};
      if (paths.fixed.empty() != paths.moving.empty())
        throw InputError("{0}: give both fixed_{1} and moving_{1}, or neither", table.place(row), kind);
      return paths;
    };
    pair.files.truth = {both("points"), both("labels")};
    if (pair.files.fixed.path.empty() || pair.files.moving[0].empty())
      throw InputError("{}: lacks a fixed or a moving scan", table.place(row));
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

std::string stem_of(const io::Path& scan) {
  const io::Path whole = absolute(scan).lexically_normal();
  io::Path name = (whole.has_filename() ? whole : whole.parent_path()).filename();
  if (std::error_code unknown; !is_directory(scan, unknown))
    name = (io::has_suffix(name, ".gz") ? name.stem() : name).stem();
  // The result must not be hidden, nor its name too long for the file system.
  const std::string stem = name.string().substr(0, 150);
  return stem.substr(std::min(stem.find_first_not_of('.'), stem.size()));
}

std::map<std::string, std::string> write_registration(io::ResultFolder& folder, const Settings& settings,
                                                      const Registration& result, int dimensions,
                                                      const std::optional<PhaseName>& phase) {
  std::map<std::string, std::string> names;
  const auto write = [&](const std::string& part, const std::string& format, const auto& write_to) {
    const std::string name = phase ? fmt::format("{}_{:02}.{}", part, phase->number, format) : part + '.' + format;
    const io::Path file = folder.stage(name);
    write_to(file);
    const bool has_stem = phase && !phase->stem.empty();
    names[part] = has_stem ? phase->stem + '.' + name : name;
    if (has_stem) link_or_copy(name, file, folder.stage(names[part]));
  };
  const auto write_image = [&](const std::string& part, const auto& image) {
    write(part, settings.format, [&](const io::Path& file) { io::write_image(file, image, dimensions); });
  };
  write_image("field", result.field);
  write_image("inverse", result.inverse);
  write_image("warped", result.warped);
  write_image("jacobian", result.jacobian);
  write("affine", "tfm",
        [&](const io::Path& file) { io::write_affine(file, result.affine.value_or(translation({})), dimensions); });
  return names;
}

}  // namespace fieldwalk::image
