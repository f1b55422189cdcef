#include "io/npy.h"

#include <fmt/core.h>

namespace fieldwalk::io {
namespace {

constexpr Index header_bytes = 128;

}  // namespace

NpyWriter::NpyWriter(const Path& path, Index rows, Index columns) : stream_(path), rows_(rows), columns_(columns) {
  std::string header = "\x93NUMPY";
  header += {1, 0, header_bytes - 10, 0};
  header += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  header.resize(header_bytes - 1, ' ');
  stream_.write(header + '\n');
}

void NpyWriter::write_columns(Index first, std::span<const float> band) {
  const Index width = std::ssize(band) / rows_;
  for (Index row = 0; row < rows_; ++row) {
    stream_.seek(header_bytes + (row * columns_ + first) * sizeof(float));
    stream_.write(bytes_of(&band[row * width], width));
  }
}

}  // namespace fieldwalk::io
