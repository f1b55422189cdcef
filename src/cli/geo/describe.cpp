#include "cli/geo/describe.h"

namespace fieldwalk::cli {

Json describe_inputs(const io::GeoJob& job) {
  Json settings{{"job", job.file}};
  if (const auto& points = job.points) {
    settings["samples"] = {{"file", points->file},
                           {"x", or_null(points->x)},
                           {"y", or_null(points->y)},
                           {"z", or_null(points->z)},
                           {"value", points->value}};
  }
  if (const auto& tables = job.drillholes) {
    settings["drillholes"] = {{"collar", tables->collar},
                              {"survey", tables->survey},
                              {"assay", tables->assay},
                              {"value", tables->value},
                              {"dip_down", or_null(tables->dip_down)},
                              {"composite_length", or_null(tables->composite_length)},
                              {"min_fraction", tables->min_fraction},
                              {"unassayed", or_null(tables->unassayed)},
                              {"below_detection", tables->below_detection}};
  }
  if (job.solid) settings["domain"] = {{"solid", *job.solid}};
  return settings;
}

Json describe_model(const io::GeoJob& job, const geo::BlockGrid& grid, const geo::Reserves& reserves) {
  Json settings = describe_inputs(job);
  settings["grid"] = {{"first_centre", to_list(grid.first_centre)},
                      {"cell", to_list(grid.cell)},
                      {"count", to_list(grid.count)},
                      {"discretisation", to_list(grid.discretisation)}};
  const auto& ellipsoid = job.search.ellipsoid;
  settings["search"] = {{"radii", ellipsoid ? to_list(ellipsoid->radii) : Json()},
                        {"angles", ellipsoid ? to_list(ellipsoid->angles) : Json()},
                        {"min", job.search.least},
                        {"max", job.search.most}};
  if (const auto& given = job.reserves) {
    settings["reserves"] = {
        {"length_unit", given->length_unit}, {"density", given->density}, {"grade_unit", given->grade_unit}};
    if (job.dimensions == 2) settings["reserves"]["thickness"] = given->thickness;
  }
  settings["reserves"]["cutoffs"] = reserves.cutoffs;
  return settings;
}

Json describe_declustering(const io::GeoJob& job) {
  return {{"cell", or_null(job.declustering_cell)}, {"origins", job.declustering_origins}};
}

Json describe(const geo::Variogram& variogram) {
  Json structures = Json::array();
  for (const geo::Structure& each : variogram.structures) {
    structures.push_back({{"type", io::shape_names[each.shape]},
                          {"sill", each.sill},
                          {"ranges", to_list(each.ranges.radii)},
                          {"angles", to_list(each.ranges.angles)}});
  }
  return {{"nugget", variogram.nugget}, {"structures", structures}};
}

}  // namespace fieldwalk::cli
