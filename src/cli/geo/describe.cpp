#include "cli/geo/describe.h"

namespace fieldwalk::cli {
namespace {

Json triple(Vec3d values, bool is_flat) { return is_flat ? Json{values.x, values.y} : to_list(values); }
Json angles(Vec3d values, bool is_flat) { return is_flat ? Json::array({values.x}) : to_list(values); }

Json describe(const geo::Search& search, bool is_flat) {
  const auto& ellipsoid = search.ellipsoid;
  return {{"radii", ellipsoid ? triple(ellipsoid->radii, is_flat) : Json()},
          {"angles", ellipsoid ? angles(ellipsoid->angles, is_flat) : Json()},
          {"min", search.least},
          {"max", search.most},
          {"max_per_octant", search.per_octant},
          {"max_per_hole", search.per_hole}};
}

Json describe_table(const io::GeoJob& job) {
  Json table;
  if (const auto& points = job.points) {
    table = {{"file", points->file},    {"x", or_null(points->x)},       {"y", or_null(points->y)},
             {"z", or_null(points->z)}, {"hole", or_null(points->hole)}, {"weight", or_null(points->weight)}};
  }
  if (const auto& tables = job.drillholes) {
    table = {{"collar", tables->collar},
             {"survey", tables->survey},
             {"assay", tables->assay},
             {"columns", tables->columns},
             {"dip_down", or_null(tables->dip_down)},
             {"composite_length", or_null(tables->composite_length)},
             {"min_fraction", tables->min_fraction},
             {"unassayed", or_null(tables->unassayed)},
             {"below_detection", job.value.below_detection}};
  }
  table["value"] = job.value.name;
  table["top_cut"] = or_null(job.common.top_cut);
  table["trim"] = isfinite(job.value.least) ? Json{job.value.least, job.value.limit} : Json();
  return table;
}

}  // namespace

Json describe_inputs(const Deposit& deposit) {
  const io::GeoJob& job = deposit.settings();
  Json settings{{"job", job.file}, {job.points ? "samples" : "drillholes", describe_table(job)}};
  settings["domain"] = {{"solid", or_null(job.solid)},
                        {"topography", or_null(job.topography)},
                        {"partial_blocks", job.has_partial_blocks}};
  if (job.log) settings["domain"].update({{"log", or_null(job.log->file)}, {"column", job.log->column}});
  for (const Domain& domain : deposit.domains()) {
    Json& own = domain.part_of(settings);
    if (deposit.has_domains()) {
      own = {{"number", domain.number},
             {"solid", or_null(domain.settings.solid)},
             {"codes", job.log ? Json(job.log->codes[domain.number]) : Json()},
             {"top_cut", or_null(domain.settings.top_cut)}};
    }
    own["declustering"] = {{"cell", or_null(domain.settings.declustering_cell)},
                           {"origins", domain.settings.declustering_origins}};
  }
  settings["output"] = {{"geo_eas", job.writes_geo_eas}, {"paraview", job.writes_paraview}};
  return settings;
}

void describe_blocks(Json& settings, const Deposit& deposit, const BlockSet& blocks) {
  const io::GeoJob& job = deposit.settings();
  const geo::BlockGrid& grid = blocks.model().grid;
  settings["grid"] = {{"first_centre", to_list(grid.first_centre)},
                      {"cell", to_list(grid.cell)},
                      {"count", to_list(grid.count)},
                      {"discretisation", to_list(grid.discretisation)},
                      {"angles", to_list(job.grid.value_or(io::GridSettings{}).angles)}};
  if (const auto& given = job.reserves) {
    settings["reserves"] = {
        {"length_unit", given->length_unit}, {"grade_unit", given->grade_unit}, {"ounces", given->has_ounces}};
    if (deposit.is_flat()) settings["reserves"]["thickness"] = given->thickness;
    for (const Domain& domain : deposit.domains()) {
      Json& own = deposit.has_domains() ? domain.part_of(settings) : settings["reserves"];
      own["density"] =
          domain.settings.density ? or_null(domain.settings.density) : or_null(domain.settings.density_column);
    }
  }
  settings["reserves"]["cutoffs"] = blocks.reserves().cutoffs;
}

void describe_kriging(Json& settings, const Deposit& deposit) {
  for (const Domain& domain : deposit.domains()) {
    const io::DomainSettings& given = domain.settings;
    Json& own = domain.part_of(settings);
    if (given.variogram) {
      own["variogram"] = describe(*given.variogram, deposit.is_flat());
      own["variogram"]["fitted"] = domain.is_fitted;
    }
    own["search"] = describe(given.passes.front(), deposit.is_flat());
    for (const geo::Search& pass : std::span(given.passes).subspan(1))
      own["search"]["passes"].push_back(describe(pass, deposit.is_flat()));
    own["kriging"] = {{"type", given.mean ? "simple" : "ordinary"},
                      {"mean", or_null(given.mean)},
                      {"clip_negative", given.clip_negative}};
  }
}

void describe_simulation(Json& settings, const Deposit& deposit) {
  const io::GeoJob& job = deposit.settings();
  const geo::SimulationSettings& common = job.simulation;
  settings["simulation"] = {{"method", io::method_names[static_cast<int>(common.method)]},
                            {"realisations", common.realisations},
                            {"seed", common.seed},
                            {"categories", or_null(job.value.categories)}};
  if (common.method != geo::Method::sis) settings["simulation"]["transform"] = job.transform;
  if (common.method == geo::Method::turning_bands) settings["simulation"]["lines"] = common.lines;
  if (common.realisations_per_path > 0) settings["simulation"]["realisations_per_path"] = common.realisations_per_path;
  for (const Domain& domain : deposit.domains()) {
    const io::DomainSettings& given = domain.settings;
    domain.part_of(settings)["search"] = describe(given.passes.front(), deposit.is_flat());
    Json& own = domain.part_of(settings)["simulation"];
    if (!given.thresholds.empty()) own["thresholds"] = given.thresholds;
    if (common.method != geo::Method::sis && job.transform != "none") {
      own["lower_tail"] = given.tails.lower.value_or(std::ranges::min(domain.samples.values));
      own["upper_tail"] = given.tails.upper.value_or(std::ranges::max(domain.samples.values));
    }
    for (const geo::Variogram& variogram : given.simulation_variograms) {
      Json model = describe(variogram, deposit.is_flat());
      model["fitted"] = domain.is_fitted;
      (given.simulation_variograms.size() == 1 ? own["variogram"] : own["variograms"].emplace_back()) = model;
    }
  }
}

Json describe(const geo::Variogram& variogram, bool is_flat) {
  Json structures = Json::array();
  for (const geo::Structure& each : variogram.structures) {
    structures.push_back({{"type", io::shape_names[each.shape]},
                          {"sill", each.sill},
                          {"ranges", triple(each.ranges.radii, is_flat)},
                          {"angles", angles(each.ranges.angles, is_flat)}});
  }
  return {{"nugget", variogram.nugget}, {"structures", structures}};
}

}  // namespace fieldwalk::cli
