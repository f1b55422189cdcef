// Radiotherapy structures, which are closed contours in parallel planes, to voxels and back. A voxel is inside if its
// centre is, by the even-odd rule over a plane's contours, which serves holes, keyholes and islands alike.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "grid/volume.h"

namespace fieldwalk::image {

struct Contour {
  std::vector<Vec3d> points;  ///< The last is joined to the first.
  std::size_t slice = 0;      ///< Which it was traced in.
};

struct Structure {
  std::string name;
  std::vector<Contour> contours;
};

/// The usual distance between a structure's planes, which the file does not give. Failing that, it is the grid's step
/// across them.
double contour_thickness(const std::vector<Structure>& structures, const Grid& grid);

/// The voxels of a structure, as runs along one axis of a grid.
struct VoxelRuns {
  struct Run {
    Index first, count;
  };
  std::vector<Run> runs;
  Index stride = 1;
  Index voxels = 0;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Run& run : runs) {
      for (Index i = 0; i < run.count; ++i) visit(run.first + i * stride);
    }
  }
};

/// Each plane fills a slab of this thickness, or up to halfway to the next. The grid may have any spacing and
/// directions. Warns of what it cannot hold.
VoxelRuns rasterise(Monitor& monitor, const Structure& structure, const Grid& grid, double thickness);

/// The label at these voxels, and 0 elsewhere.
HostVolume mask_of(const VoxelRuns& voxels, const Grid& grid, int label);

struct PaintedLabels {
  HostVolume labels;
  std::vector<Index> covered;  ///< For each structure, how many of its voxels have another's label.
};

/// Labels count the structures from 1. Where they overlap, the smaller has the voxel.
PaintedLabels paint_labels(const std::vector<VoxelRuns>& structures, const Grid& grid);

/// The outlines of each label in each slice, which is a grid one voxel thick, by marching squares. A slice takes the
/// labels nearest to its pixels. A hole is a contour of its own.
std::map<int, std::vector<Contour>> trace_labels(const HostVolume& labels, const std::vector<Grid>& slices);

}  // namespace fieldwalk::image
