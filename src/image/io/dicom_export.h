// Writes scans, doses and structure sets as DICOM, through GDCM. Each is a new series, marked as derived and for
// research, with the patient, the study and the frame of reference of a series that exists.
#pragma once

#include "image/io/dicom_stack.h"
#include "image/workflow/contours.h"
#include "io/output.h"

namespace fieldwalk::io {

enum class DicomKind { ct, mr, dose, structures };
inline const std::vector<std::string> dicom_kind_names{"ct", "mr", "dose", "structures"};

/// Matches the names of the files of that kind.
std::string dicom_file_names(DicomKind kind);

/// The series that a result joins.
struct DicomReference {
  DicomStack stack;
  std::string frame_of_reference;
  bool is_dose = false;

  /// A grid for each of its slices, which may be tilted or uneven.
  std::vector<Grid> slices() const;
};

DicomReference read_dicom_reference(ImageSource source, Monitor& monitor);

/// Refuses text that DICOM's long strings cannot hold.
void check_dicom_text(std::string_view what, const std::string& text);

/// A file for each slice of a scan, or one for a dose in gray. The image keeps its own grid.
void write_dicom_image(ResultFolder& folder, Monitor& monitor, const HostVolume& image, DicomKind kind,
                       const DicomReference& reference, const std::string& description);

/// The contours must have been traced in the reference's slices.
void write_dicom_structures(ResultFolder& folder, const std::vector<image::Structure>& structures,
                            const DicomReference& reference, const std::string& description);

}  // namespace fieldwalk::io
