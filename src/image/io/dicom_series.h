// Finds the DICOM series of a folder or a file, and reads the chosen one.
#pragma once

#include "image/io/dicom_stack.h"

namespace fieldwalk::io {

/// A volume for each phase, from a file or from those in a folder and below it. If the source does not choose among
/// several series, the error lists them.
std::vector<StoredImage> read_dicom(Reading& reading);

/// The same choice, without reading the pixels.
std::vector<DicomStack> find_dicom_stacks(Reading& reading);

}  // namespace fieldwalk::io
