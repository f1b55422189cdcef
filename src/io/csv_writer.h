#pragma once

#include <functional>

#include "base/vector.h"
#include "io/file.h"

namespace fieldwalk::io {

/// Builds CSV text. Numbers read back to the value given, and NaN leaves its cell empty.
class CsvRow {
 public:
  explicit CsvRow(std::string& text) : text_(text) {}

  CsvRow& operator<<(double number);
  CsvRow& operator<<(float number);
  CsvRow& operator<<(Vec3d point) { return *this << point.x << point.y << point.z; }
  CsvRow& operator<<(std::string_view text);

 private:
  std::string& text_;
};

/// `fill` is called for many rows at once, on several threads.
void write_csv(const Path& path, std::string_view header, Index rows, const std::function<void(CsvRow&, Index)>& fill);

}  // namespace fieldwalk::io
