// The files of a registration: the scans, masks and initial transform that it reads, a table of pairs of those, and the
// images that it writes.
#pragma once

#include <exception>
#include <map>

#include "image/io/evaluation_files.h"
#include "image/workflow/registration.h"
#include "io/output.h"

namespace fieldwalk::image {

/// A path is empty if it was not given. A list is empty, or has an entry for each moving file.
struct RegistrationFiles {
  io::ImageSource fixed;
  io::Path fixed_mask;
  std::vector<io::Path> moving, moving_masks;
  std::vector<std::string> moving_series;
  std::vector<int> moving_series_numbers;
  io::Path pairs;    ///< A table, in place of all the others.
  TruthFiles truth;  ///< What a listed pair is scored by.

  /// Those that a result must not replace, with the settings' initial transform.
  std::vector<io::Path> inputs(const Settings& settings) const;
};

Scan read_fixed_scan(const RegistrationFiles& files, Monitor& monitor, io::CommonDimensions& dimensions);

/// A linear transform or a field. A chain that is neither becomes a field on the fixed grid. An empty path gives none.
InitialTransform read_initial_transform(const io::Path& path, const Grid& fixed_grid, Monitor& monitor,
                                        io::CommonDimensions& dimensions);

/// A moving scan as it is stored, which is often half the size of floats.
struct Phase {
  io::StoredImage image;
  std::optional<io::StoredImage> mask;
  std::string name;
  std::exception_ptr error;  ///< Why it could not be read.
  io::Path file;
  std::optional<Index> volume;  ///< Its place in the file, if that has several.

  /// Throws the error, if there is one, and refuses other dimensions than the fixed scan's.
  Scan scan(io::CommonDimensions dimensions) const;
};

/// The volumes of one of the moving files. If there are others, a bad one gives a phase that holds its error.
std::vector<Phase> read_phases(const RegistrationFiles& files, std::size_t file, Monitor& monitor);

struct ListedPair {
  std::string name;  ///< It can be a folder's.
  RegistrationFiles files;
  io::Path initial;
};

/// Files are named from the table's own folder.
std::vector<ListedPair> read_pairs(const io::Path& table_file, Monitor& monitor);

/// Matches the names that `write_registration` may give.
inline constexpr const char* registration_file_names =
    R"((field|inverse|warped|jacobian)(_\d+)?\.(nii\.gz|nii|mha|nrrd)|affine(_\d+)?\.tfm)"
    R"(|.+\.((field|inverse|warped|jacobian)_\d+\.(nii\.gz|nii|mha|nrrd)|affine_\d+\.tfm))";

/// Tells apart the results of a series.
struct PhaseName {
  Index number;
  std::string stem;  ///< Of its file, if each phase has its own.
};

/// The name of a file or a folder, without its suffixes.
std::string stem_of(const io::Path& scan);

/// In a series, each name ends in the phase's number. With a stem, "T50.field_00.nii.gz" is a link to
/// "field_00.nii.gz". Returns the name of each part, with the stem if there is one.
std::map<std::string, std::string> write_registration(io::ResultFolder& folder, const Settings& settings,
                                                      const Registration& result, int dimensions,
                                                      const std::optional<PhaseName>& phase = {});

}  // namespace fieldwalk::image
