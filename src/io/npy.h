#pragma once

#include <span>

#include "base/vector.h"
#include "io/file.h"

namespace fieldwalk::io {

/// Writes a float32 matrix in NumPy's format, a band of columns at a time.
class NpyWriter {
 public:
  NpyWriter(const Path& path, Index rows, Index columns);

  /// `band` holds every row's part, one after another.
  void write_columns(Index first, std::span<const float> band);
  void close() { stream_.close(); }

 private:
  OutputStream stream_;
  Index rows_, columns_;
};

}  // namespace fieldwalk::io
