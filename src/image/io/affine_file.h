// ITK's files of transforms. Text, MATLAB and HDF5 are read, through its own classes where they are linear, and so is a
// bare matrix. Text is written.
#pragma once

#include "image/io/geometry.h"
#include "image/workflow/chain.h"
#include "io/file.h"

namespace fieldwalk::io {

/// By the name: .tfm, .txt, .mat, .h5 or .hdf5.
bool is_affine_file(const Path& path);

/// One linear transform of ITK, a composite of those, or a 4 x 4 matrix by rows. A 2-D one leaves z as it is.
Affine read_affine(const Path& path, int dimensions = 3);

/// The same in the dimensions that the file has. HDF5 may hold displacement fields too, as ANTs' composites do.
image::Chain read_itk_transform(const Path& path, CommonDimensions& dimensions);

/// Refuses a name that `write_affine` cannot have.
void check_affine_name(const Path& path);

/// In ITK's text format, with every digit.
void write_affine(const Path& path, const Affine& map, int dimensions);

}  // namespace fieldwalk::io
