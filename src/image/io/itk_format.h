// The bridge to ITK's ImageIO classes: their voxels and their errors as ours, and writing.
#pragma once

#include <itkImageIOBase.h>

#include <functional>

#include "image/io/stored_image.h"
#include "io/file.h"

namespace fieldwalk::io {

/// Runs `work` with the streams muted. ITK's errors become InputErrors.
void within_itk(const std::function<void()>& work);

/// Of a file whose header has been read. It is refused if it would not fit in memory.
std::size_t count_values(const itk::ImageIOBase& format);
Element element_of(const itk::ImageIOBase& format);
HostArray<Byte> read_values(itk::ImageIOBase& format);

/// The image's bytes may hold several volumes in turn.
void write_through_itk(itk::ImageIOBase& format, const Path& path, const StoredImage& image, int volumes = 1);

/// MetaImage or NRRD, by the suffix.
void write_through_itk(const Path& path, const StoredImage& image, int volumes = 1);

}  // namespace fieldwalk::io
