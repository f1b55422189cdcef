// Landmarks and other point sets, in the formats of 3D Slicer and elastix or as tables.
#pragma once

#include <optional>
#include <vector>

#include "base/monitor.h"
#include "grid/grid.h"
#include "io/file.h"

namespace fieldwalk::io {

struct PointSet {
  std::vector<Vec3d> positions;       ///< In LPS millimetres, whatever the file's frame.
  std::vector<std::string> labels;    ///< One for each, perhaps empty.
  std::vector<std::size_t> unplaced;  ///< The places in the file of the points that were never set, and are left out.
  bool were_indices = false;
  int dimensions = 3;

  /// Notes that the file's next point has no position.
  void skip_unplaced(const Path& path, const std::string& label, Monitor& monitor);
};

/// By the suffix: 3D Slicer's .fcsv and .mrk.json, and else a table. That has columns x, y and z, or no header, or
/// elastix's. Unless that says "point", they count the voxels of `grid`. In 2-D a table needs no z, and any is taken
/// for 0.
PointSet read_points(const Path& path, Monitor& monitor, const std::optional<Grid>& grid = {}, int dimensions = 3);

/// Fixed and moving landmarks, less each pair of which either was never placed. Moving indices count the voxels of the
/// fixed grid, with a warning, if they have none of their own.
std::pair<PointSet, PointSet> read_landmarks(const Path& fixed, const Path& moving, Monitor& monitor,
                                             const std::optional<Grid>& fixed_grid,
                                             const std::optional<Grid>& moving_grid, int dimensions = 3);

/// Refuses a name whose suffix is no format that can be written.
void check_points_name(const Path& path);

/// The same formats, with .txt for plain lines and .pts for elastix. All but those two mark the points that were
/// outside.
void write_points(const Path& path, const PointSet& points, const std::vector<bool>& was_outside);

}  // namespace fieldwalk::io
