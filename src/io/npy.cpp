#include "io/npy.h"

#include <cstring>
#include <vector>

#include "base/error.h"
#include "compute/back_ends.h"

namespace fieldwalk::io {
namespace {

/// The length of the header of any matrix.
constexpr Index preamble_bytes = 128;

}  // namespace

std::string npy_header(std::string_view type, std::string_view shape) {
  const bool is_record = type.starts_with('[');
  const std::string magic{'\x93', 'N', 'U', 'M', 'P', 'Y', is_record ? '\3' : '\1', 0};
  const std::size_t length_bytes = is_record ? 4 : 2;
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", type, shape);
  text.append(63 - (magic.size() + length_bytes + text.size()) % 64, ' ') += '\n';
  const auto length = static_cast<Uint32>(text.size());
  return magic + std::string(bytes_of(&length, 1).substr(0, length_bytes)) + text;
}

NpyFile::NpyFile(Path path, Index columns) : path_(std::move(path)), columns_(columns) { open(); }

NpyFile::NpyFile(Path path, Index rows, Index columns) : path_(std::move(path)), columns_(columns) {
  write_bytes(path_, npy_header("'<f4'", fmt::format("({}, {})", rows, columns)));
  // The file begins as a hole, so a lack of room would show only after hours of work.
  std::error_code failure;
  if (const std::uintmax_t room = space(path_, failure).available; std::cmp_greater(offset(rows, 0), room)) {
    throw RunError(
        "{}: takes {:.3g} GB, but its disk has {:.3g} GB free. Make room, ask for fewer realisations, or choose "
        "another {}",
        final_name(path_).string(), static_cast<double>(offset(rows, 0)) / 1e9, static_cast<double>(room) / 1e9,
        Key{"output_path"});
  }
  resize_file(path_, offset(rows, 0), failure);
  if (failure) fail_to_write(path_, failure.value());
  open();
}

void NpyFile::open() {
  stream_.open(path_, std::ios::binary | std::ios::in | std::ios::out);
  check();
}

std::streamoff NpyFile::offset(Index row, Index column) const {
  return preamble_bytes + (row * columns_ + column) * Index{sizeof(float)};
}

void NpyFile::check() const {
  if (!stream_) fail_to_write(path_);
}

void NpyFile::write(Index row, Index first_column, std::span<const float> values) {
  stream_.seekp(offset(row, first_column)) << bytes_of(values.data(), values.size());
  check();
}

void NpyFile::read(Index row, Index first_column, std::span<float> values) {
  stream_.seekg(offset(row, first_column))
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
  check();
}

void FloatRows::write_at(Index first_row, std::span<const int> columns, std::span<const float> values) {
  const Index width = columns.back() - columns.front() + 1;
  std::vector<float> part(width == std::ssize(columns) ? 0 : width);
  for (Index row = first_row; !values.empty(); ++row, values = values.subspan(columns.size())) {
    if (part.empty()) {
      write(row, columns.front(), values.first(width));
      continue;
    }
    read(row, columns.front(), part);
    for (std::size_t i = 0; i < columns.size(); ++i) part[columns[i] - columns.front()] = values[i];
    write(row, columns.front(), part);
  }
}

void NpyFile::flush() {
  // A network file system passes on changes only when a file is closed and opened.
  stream_.close();
  check();
  open();
}

void HeldRows::write(Index row, Index first_column, std::span<const float> values) {
  cpu::parallel_copy(&held[row * columns + first_column], values.data(), values.size_bytes());
}

void HeldRows::read(Index row, Index first_column, std::span<float> values) {
  cpu::parallel_copy(values.data(), &held[row * columns + first_column], values.size_bytes());
}

void HeldRows::save(const Path& npy) const {
  NpyFile file(npy, rows, columns);
  file.write(0, 0, held);
  file.flush();
}

}  // namespace fieldwalk::io
