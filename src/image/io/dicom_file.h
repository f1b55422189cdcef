// Tells whole DICOM images from cut ones and from other files, before GDCM opens them for good. GDCM does the parsing,
// on a stream that throws at its end: on a plain stream, GDCM's assertions end the process at most cuts.
#pragma once

#include <cstdint>

#include "io/file.h"

namespace fieldwalk::io {

enum class DicomExtent {
  no_pixels,      ///< Another kind of file, or DICOM that ends before any Pixel Data.
  cut_pixels,     ///< Its header can be read.
  cut_elsewhere,  ///< After its Pixel Data, or anywhere in a deflated data set. It must not be opened.
  whole
};

struct DicomFile {
  DicomExtent extent = DicomExtent::no_pixels;
  bool is_dicom = false;
  std::string unknown_syntax;  ///< The UID of its transfer syntax, if GDCM does not know it.
  bool may_be_ct = false;      ///< Its SOP class is CT, or it ends before it gives one.
};

DicomFile inspect_dicom(const Path& path);

/// For DICOM without pixels: whether the file is whole up to the end of the element with this tag, or of a later one.
bool is_whole_up_to(const Path& path, std::uint32_t tag);

}  // namespace fieldwalk::io
