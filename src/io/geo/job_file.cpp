#include "io/geo/job_file.h"

#include "io/toml_section.h"

namespace fieldwalk::io {
namespace {

using Section = TomlSection;

double positive(const Section& section, const std::string& key) {
  const double value = section.needed(&Section::number, key);
  section.require(value > 0, key, "must be positive");
  return value;
}

std::optional<double> not_negative(const Section& section, const std::string& key) {
  const std::optional<double> value = section.number(key);
  section.require(value.value_or(0) >= 0, key, "must not be negative");
  return value;
}

/// Reads the sections with triples, and holds them all to the same number of dimensions.
class Geometry {
 public:
  std::optional<int> dimensions() const { return dimensions_; }

  std::optional<GridSettings> grid(const Section& top) {
    const Section section = top.section("grid", {"first_centre", "cell", "count", "discretisation"});
    if (!section.exists()) return {};
    GridSettings grid{.cell = lengths(section, "cell"),
                      .discretisation = counts(section, "discretisation").value_or(ints3(1, 1, 1))};
    grid.count = counts(section, "count");
    if (section.has("first_centre")) grid.first_centre = triple(section, "first_centre", 0);
    section.require(section.has("count") == section.has("first_centre"), "count",
                    "and first_centre go together; give both or neither");
    return grid;
  }

  std::optional<geo::Variogram> variogram(const Section& parent) {
    const Section section = parent.section("variogram", {"nugget", "structures"});
    if (!section.exists()) return {};
    geo::Variogram model{not_negative(section, "nugget").value_or(0)};
    for (const Section& part : section.sections("structures", {"type", "sill", "ranges", "angles"})) {
      part.require(part.choice("type", shape_names).has_value(), "type", "is missing");
      const auto shape = static_cast<int>(std::ranges::find(shape_names, part.text("type")) - shape_names.begin());
      model.structures.push_back({shape, positive(part, "sill"), ellipsoid(part, "ranges")});
    }
    section.require(model.sill() > 0, "structures", "is missing, and there is no nugget");
    return model;
  }

  geo::Search search(const Section& top) {
    const Section section = top.section("search", {"radii", "angles", "min", "max"});
    geo::Search search;
    if (section.has("radii") || section.has("angles")) search.ellipsoid = ellipsoid(section, "radii");
    search.most = static_cast<int>(section.integer("max", 1, std::numeric_limits<int>::max()).value_or(search.most));
    search.least = static_cast<int>(section.integer("min", 1, search.most).value_or(search.least));
    return search;
  }

 private:
  Vec3d triple(const Section& section, const std::string& key, double flat_z) {
    const std::vector<double> values = section.needed(&Section::numbers, key);
    const int count = static_cast<int>(values.size());
    section.require(count == 2 || count == 3, key, "must be three numbers, or two in 2-D");
    section.require(count == dimensions_.value_or(count), key,
                    fmt::format("has {} numbers, but the job's other lists have {}", count, 5 - count));
    dimensions_ = count;
    return {values[0], values[1], count == 3 ? values[2] : flat_z};
  }

  Vec3d lengths(const Section& section, const std::string& key) {
    const Vec3d value = triple(section, key, 1);
    section.require(min(value.x, min(value.y, value.z)) > 0, key, "must all be positive");
    return value;
  }

  std::optional<Int3> counts(const Section& section, const std::string& key) {
    if (!section.has(key)) return {};
    const Vec3d value = min(lengths(section, key), vec3d(1, 1, 1) * double{std::numeric_limits<int>::max()});
    const Int3 whole{static_cast<int>(value.x), static_cast<int>(value.y), static_cast<int>(value.z)};
    section.require(to_vec3d(whole) == value, key, "must be whole numbers");
    return whole;
  }

  geo::Ellipsoid ellipsoid(const Section& section, const std::string& key) {
    geo::Ellipsoid ellipsoid{lengths(section, key)};
    if (const auto angles = section.numbers("angles")) {
      section.require(angles->size() == (dimensions_ == 3 ? 3 : 1), "angles", "must be three angles, or one in 2-D");
      for (std::size_t i = 0; i < angles->size(); ++i) component(ellipsoid.angles, static_cast<int>(i)) = (*angles)[i];
    }
    return ellipsoid;
  }

  std::optional<int> dimensions_;
};

std::optional<PointTable> read_points(const Section& top) {
  const Section section = top.section("samples", {"file", "x", "y", "z", "value"});
  if (!section.exists()) return {};
  return PointTable{section.needed(&Section::path, "file"), section.text("x"), section.text("y"), section.text("z"),
                    section.needed(&Section::text, "value")};
}

std::optional<DrillholeTables> read_drillholes(const Section& top) {
  const Section section =
      top.section("drillholes", {"collar", "survey", "assay", "value", "dip_down", "composite_length", "min_fraction",
                                 "unassayed", "below_detection"});
  if (!section.exists()) return {};
  DrillholeTables tables{section.needed(&Section::path, "collar"), section.needed(&Section::path, "survey"),
                         section.needed(&Section::path, "assay"), section.needed(&Section::text, "value"),
                         section.choice("dip_down", {"positive", "negative"})};
  if (section.has("composite_length")) tables.composite_length = positive(section, "composite_length");
  tables.min_fraction = not_negative(section, "min_fraction").value_or(tables.min_fraction);
  section.require(tables.min_fraction <= 1, "min_fraction", "must be from 0 to 1");
  tables.unassayed = section.choice("unassayed", {"ignore", "zero"});
  tables.below_detection =
      section.choice("below_detection", {"half", "limit", "zero", "missing"}).value_or(tables.below_detection);
  return tables;
}

std::optional<double> read_mean(const Section& top) {
  const Section section = top.section("kriging", {"type", "mean"});
  if (section.choice("type", {"ordinary", "simple"}) == "simple") return section.needed(&Section::number, "mean");
  section.require(!section.has("mean"), "mean", "needs type = \"simple\"");
  return {};
}

std::optional<ReservesSettings> read_reserves(const Section& top, std::optional<int> dimensions) {
  const Section section = top.section("reserves", {"length_unit", "density", "thickness", "grade_unit", "cutoffs"});
  if (!section.exists()) return {};
  const bool is_flat = dimensions ? dimensions == 2 : section.has("thickness");
  section.choice("length_unit", {"m", "ft"});
  section.choice("grade_unit", {"percent", "ppm", "g/t"});
  section.require(is_flat || !section.has("thickness"), "thickness", "is only for a 2-D job");
  return ReservesSettings{section.needed(&Section::text, "length_unit"), section.needed(&Section::text, "grade_unit"),
                          positive(section, "density"), is_flat ? positive(section, "thickness") : 1,
                          section.numbers("cutoffs").value_or(std::vector<double>{})};
}

}  // namespace

GeoJob read_geo_job(const Path& path) {
  const Section top(path, {"format", "samples", "drillholes", "domain", "grid", "declustering", "variogram", "search",
                           "kriging", "simulation", "reserves"});
  top.require(top.number("format").value_or(1) == 1, "format", "is not 1; a newer fieldwalk may read this job");
  GeoJob job{.file = path, .points = read_points(top), .drillholes = read_drillholes(top), .mean = read_mean(top)};
  top.require(job.points.has_value() != job.drillholes.has_value(), "[samples]",
              "or [drillholes] must be given, but not both");
  job.solid = top.section("domain", {"solid"}).path("solid");

  const Section declustering = top.section("declustering", {"cell", "origins"});
  job.declustering_cell = not_negative(declustering, "cell");
  job.declustering_origins =
      static_cast<int>(declustering.integer("origins", 1, 1000).value_or(job.declustering_origins));

  const Section simulation = top.section("simulation", {"method", "realisations", "seed", "transform", "variogram"});
  simulation.choice("method", {"turning-bands"});
  job.realisations = static_cast<int>(simulation.integer("realisations", 1, 100'000).value_or(job.realisations));
  job.seed = simulation.integer("seed", 0, std::numeric_limits<Index>::max()).value_or(job.seed);
  job.transform = simulation.choice("transform", {"normal-score", "none"}).value_or(job.transform);

  Geometry geometry;
  job.grid = geometry.grid(top);
  job.variogram = geometry.variogram(top);
  job.score_variogram = geometry.variogram(simulation);
  job.search = geometry.search(top);
  job.dimensions = geometry.dimensions();
  job.reserves = read_reserves(top, job.dimensions);
  return job;
}

}  // namespace fieldwalk::io
