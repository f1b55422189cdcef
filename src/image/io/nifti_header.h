// The header of a NIfTI-1, NIfTI-2 or Analyze file, and the rule that chooses between its qform and its sform. The
// structs and the quaternions are niftilib's. Its readers are not used: they open another file of the same stem, print
// their complaints, and turn NaN into 0.
#pragma once

#include <bit>

#include "image/io/geometry.h"
#include "image/io/image_source.h"

namespace fieldwalk::io {

/// The fields have their names in the standard. An Analyze header leaves those that it lacks at 0.
struct NiftiHeader {
  std::endian order = std::endian::little;
  std::size_t bytes = 0;
  std::array<Index, 8> dim{};  ///< 1 for an axis that is not used.
  int datatype = 0, intent_code = 0, qform_code = 0, sform_code = 0;
  std::string intent_name;
  double intent_p1 = 0, vox_offset = 0, scl_slope = 0, scl_inter = 0, qfac = 1;
  double unit = 1;       ///< Of length, in millimetres.
  double time_step = 1;  ///< In seconds.
  Vec3d pixdim{}, quatern{}, qoffset{};
  Affine sform{};

  bool is_from_niftyreg() const { return intent_name.starts_with("NREG"); }
};

/// Refuses one that is cut short or damaged.
NiftiHeader read_nifti_header(const Path& path);

/// In LPS millimetres. It may be sheared.
Grid nifti_grid(const NiftiHeader& header, Reading& reading);

}  // namespace fieldwalk::io
