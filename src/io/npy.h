// A matrix of floats that may be too large to hold, in memory or in NumPy's .npy format.
#pragma once

#include <span>

#include "base/host_array.h"
#include "base/vector.h"
#include "io/file.h"

namespace fieldwalk::io {

/// All that precedes an array's data, which then start at a multiple of 64 bytes. Both arguments are in Python's
/// syntax. A record's type needs version 3 of the format, which has its names in UTF-8.
std::string npy_header(std::string_view type, std::string_view shape);

/// A matrix of floats that is written and read back in parts.
class FloatRows {
 public:
  virtual ~FloatRows() = default;
  virtual void write(Index row, Index first_column, std::span<const float> values) = 0;
  virtual void read(Index row, Index first_column, std::span<float> values) = 0;

  /// `values` has these columns of each row from `first_row` on. The columns must rise.
  void write_at(Index first_row, std::span<const int> columns, std::span<const float> values);

  /// Makes what was written visible to other readers, and what they have flushed visible here.
  virtual void flush() {}
};

/// In NumPy's format. Every failure throws a RunError.
class NpyFile final : public FloatRows {
 public:
  /// Makes a new file.
  NpyFile(Path path, Index rows, Index columns);

  /// Opens one that was made so.
  NpyFile(Path path, Index columns);

  void write(Index row, Index first_column, std::span<const float> values) override;
  void read(Index row, Index first_column, std::span<float> values) override;
  void flush() override;

 private:
  void open();
  std::streamoff offset(Index row, Index column) const;
  void check() const;

  Path path_;
  Index columns_;
  std::fstream stream_;
};

/// In memory.
struct HeldRows final : FloatRows {
  HeldRows(Index rows, Index columns) : rows(rows), columns(columns), held(rows * columns) {}
  void write(Index row, Index first_column, std::span<const float> values) override;
  void read(Index row, Index first_column, std::span<float> values) override;
  void save(const Path& npy) const;

  Index rows, columns;
  HostArray<float> held;
};

}  // namespace fieldwalk::io
