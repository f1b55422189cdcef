#pragma once

#include <fieldwalk/device.h>
#include <fieldwalk/result.h>
#include <fieldwalk/table.h>

#include <map>

namespace fieldwalk::v1::geo {

/// A job file, or else the text of one. Paths in a text are relative to the working folder.
struct Job {
  std::filesystem::path file;
  std::string text;
  std::map<std::string, Table> tables;  ///< Each stands in for the file of its name.
  bool has_checks = true;               ///< Whether kriging adds the columns that judge it, such as `slope`.
};

/// Runs a step of a job: "prepare", "variogram", "krige", "validate" or "simulate".
class FIELDWALK_API Run : public Result {
 public:
  Run(const Device& device, const std::string& step, const Job& job);

  /// Tables are named as their files, without ".csv".
  std::vector<std::string> table_names() const;
  Table table(const std::string& name) const;

  /// The TOML of the models that "variogram" fitted.
  std::string models() const;

  /// float32, a row for each realisation and a column for each block. Only "simulate" has any.
  Array realisations() const;

  /// The JSON of every setting that was used.
  std::string settings() const;
};

struct ReserveOptions {
  std::vector<double> cutoffs;
  std::string length_unit = "m";       ///< Or "ft".
  std::string grade_unit = "percent";  ///< Or "ppm" or "g/t".
};

/// The grade-tonnage table of blocks. `grades` has one for each block, or a row of them for each realisation. Volumes,
/// and densities in t/m3, are given for each block or once for all.
FIELDWALK_API Table reserves(const Device& device, const Array& grades, const Array& volumes, const Array& densities,
                             const ReserveOptions& options);

}  // namespace fieldwalk::v1::geo
