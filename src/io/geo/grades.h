#pragma once

#include <map>

#include "base/monitor.h"
#include "io/table.h"

namespace fieldwalk::io {

/// Reads a column of grades with the codes that laboratories use, and counts each code.
class GradeColumn {
 public:
  /// `below_detection` is "half", "limit", "zero" or "missing". In assays, a negative grade marks a detection limit.
  GradeColumn(const Table& table, const std::string& name, std::string below_detection, bool is_assay);

  std::optional<double> read(std::size_t row);

  /// Warns of each kind of code that was read.
  void report(Monitor& monitor) const;

 private:
  std::optional<double> below_limit(const std::string& code, double limit);

  const Table& table_;
  std::size_t column_;
  std::string below_detection_;
  bool is_assay_;
  std::map<std::string, int> missing_, below_, above_;
};

/// A cell that must hold a number other than a missing code.
double known_number(const Table& table, std::size_t row, std::size_t column);

}  // namespace fieldwalk::io
