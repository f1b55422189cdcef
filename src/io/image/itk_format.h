// What the readers and the writer share of ITK.
#pragma once

#include <itkImageIOBase.h>

#include <functional>

#include "grid/grid.h"
#include "io/file.h"

namespace fieldwalk::io {

bool is_nifti(const Path& path);
bool is_metaimage(const Path& path);
bool is_nrrd(const Path& path);

/// By its content, since DICOM files have any names.
bool is_dicom(const Path& path);

itk::ImageIOBase::Pointer format_of(const Path& path);

/// Runs `work` on a file whose header has been read. ITK's errors become errors that name the file.
void with_header(const Path& path, const std::function<void(itk::ImageIOBase&)>& work);

/// Of the first three axes.
Grid grid_of(const itk::ImageIOBase& format);

/// Empty if the header lacks it.
std::string header_text(const itk::ImageIOBase& format, const std::string& name);

}  // namespace fieldwalk::io
