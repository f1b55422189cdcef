#pragma once

#include "geo/drillholes.h"
#include "geo/kriging.h"
#include "geo/turning_bands.h"
#include "io/file.h"

namespace fieldwalk::io {

struct PointTable {
  Path file;
  std::optional<std::string> x, y, z;
  std::string value;
};

struct DrillholeTables {
  Path collar, survey, assay;
  std::string value;
  std::optional<std::string> dip_down;
  std::optional<double> composite_length;
  double min_fraction = geo::Compositing{}.min_fraction;
  std::optional<std::string> unassayed;
  std::string below_detection = "half";
};

struct GridSettings {
  std::optional<Vec3d> first_centre;
  Vec3d cell;
  std::optional<Int3> count;
  Int3 discretisation;
};

struct ReservesSettings {
  std::string length_unit, grade_unit;
  double density;
  double thickness = 1;
  std::vector<double> cutoffs;
};

/// A job file, checked. In 2-D, each triple has a z that changes nothing.
struct GeoJob {
  Path file;
  std::optional<int> dimensions;  ///< As its triples have it.
  std::optional<PointTable> points;
  std::optional<DrillholeTables> drillholes;
  std::optional<Path> solid;
  std::optional<GridSettings> grid;
  std::optional<double> declustering_cell;
  int declustering_origins = 5;
  std::optional<geo::Variogram> variogram, score_variogram;
  geo::Search search;
  std::optional<double> mean;  ///< For simple kriging.
  int realisations = geo::SimulationSettings{}.realisations;
  Uint64 seed = geo::SimulationSettings{}.seed;
  std::string transform = "normal-score";
  std::optional<ReservesSettings> reserves;
};

GeoJob read_geo_job(const Path& path);

/// In the order of geo's shapes.
inline const std::vector<std::string> shape_names{"spherical", "exponential", "gaussian"};

}  // namespace fieldwalk::io
