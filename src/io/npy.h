#pragma once

#include <span>

#include "base/vector.h"
#include "io/file.h"

namespace fieldwalk::io {

/// A new float32 matrix in NumPy's format, which is written and read back in parts. Every failure throws a RunError.
class NpyFile {
 public:
  NpyFile(Path path, Index rows, Index columns);

  void write(Index row, Index first_column, std::span<const float> values);
  void read(Index row, Index first_column, std::span<float> values);

  /// The columns must rise.
  void write_at(Index row, std::span<const int> columns, std::span<const float> values);
  void close();

 private:
  std::streamoff offset(Index row, Index column) const;
  void check() const;

  Path path_;
  Index columns_;
  std::fstream stream_;
};

}  // namespace fieldwalk::io
