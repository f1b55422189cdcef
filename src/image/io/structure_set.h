// Reads the contours of a DICOM RT Structure Set, through GDCM.
#pragma once

#include "image/workflow/contours.h"
#include "io/file.h"

namespace fieldwalk::io {

struct StructureSet {
  /// What the file says of a structure, besides its name and its closed contours.
  struct Details {
    std::string frame_of_reference;
    Index open_contours = 0;  ///< Points and lines, which enclose nothing.
  };

  std::vector<image::Structure> structures;  ///< In the file's order.
  std::vector<Details> details;
};

StructureSet read_structure_set(const Path& path);

}  // namespace fieldwalk::io
