// Radiotherapy structures between their files: from a structure set to voxels and label images, and from labels with
// a table of names to contours.
#pragma once

#include "image/io/dicom_export.h"
#include "image/quality/labels.h"
#include "image/workflow/apply.h"
#include "io/table/columns.h"

namespace fieldwalk::image {

struct StructureChoice {
  std::vector<std::string> names;   ///< In the order of their labels. None means all.
  std::optional<double> thickness;  ///< That each plane of contours fills, in mm.

  void describe(Schema& schema);
};

struct RasterisedStructures {
  Grid grid;
  double thickness;
  std::vector<std::string> names;  ///< Each is there once.
  std::vector<VoxelRuns> voxels;
};

/// `like` is where the grid came from, if it has a file. Where that is DICOM, its frame of reference is checked.
RasterisedStructures read_structures(const io::Path& path, const StructureChoice& choice, const Grid& grid,
                                     const io::ImageSource& like, Monitor& monitor);

/// The arguments must outlive it.
io::NamedTable structure_table(const RasterisedStructures& structures, const PaintedLabels& painted);

/// Matches the names that `write_structures` may give.
inline constexpr const char* structure_file_names = R"(labels\.nii\.gz|structure_\d+\.nii\.gz|structures\.csv)";

/// With `has_masks`, each structure also has an image of its own, in which nothing covers it.
void write_structures(io::ResultFolder& folder, const RasterisedStructures& structures, const PaintedLabels& painted,
                      bool has_masks);

/// From a table with the columns `label` and `name`.
std::map<int, std::string> read_label_names(const io::Path& path, Monitor& monitor);

/// The contours of each label in the reference's slices. Warns of labels that those miss.
std::map<int, std::vector<Contour>> trace_in(const io::DicomReference& reference, const NamedVolume& labels,
                                             Monitor& monitor);

}  // namespace fieldwalk::image
