// Linear transforms. ITK's text, MATLAB and HDF5 files are read through its own readers, and so is a bare matrix.
// ITK's text is written.
#pragma once

#include "base/affine.h"
#include "io/file.h"

namespace fieldwalk::io {

/// By the name: .tfm, .txt, .mat, .h5 or .hdf5.
bool is_affine_file(const Path& path);

/// One linear transform of ITK, a composite of those, or a 4 x 4 matrix by rows. A 2-D one leaves z as it is.
Affine read_affine(const Path& path, int dimensions = 3);

/// Of the transform in such a file: 2 if its type says so, and else 3.
int transform_dimensions(const Path& path);

/// In ITK's text format, with every digit.
void write_affine(const Path& path, const Affine& map, int dimensions);

}  // namespace fieldwalk::io
