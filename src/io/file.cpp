#include "io/file.h"

#include <fcntl.h>
#include <sha2.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace fieldwalk::io {
namespace {

std::string from_utf16(std::string_view bytes, bool is_little_endian) {
  const auto unit = [&](std::size_t at) {
    const unsigned first = static_cast<unsigned char>(bytes[at]);
    const unsigned second = static_cast<unsigned char>(bytes[at + 1]);
    return is_little_endian ? second << 8 | first : first << 8 | second;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    unsigned code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size()) code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at += 2) & 0x3FF);
    const int tail = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    text += static_cast<char>((tail == 0 ? 0 : 0xFF80 >> tail) | code >> 6 * tail);
    for (int left = tail - 1; left >= 0; --left) text += static_cast<char>(0x80 | (code >> 6 * left & 0x3F));
  }
  return text;
}

}  // namespace

void require_readable(const Path& path) {
  if (!std::ifstream(path)) throw InputError("{}: cannot be read: {}", path.string(), std::strerror(errno));
  if (!is_regular_file(path)) throw InputError("{}: is not a file", path.string());
}

std::string read_bytes(const Path& path, std::size_t most) {
  require_readable(path);
  std::string bytes(std::min<std::size_t>(file_size(path), most), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw RunError("{}: reading failed: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

std::string read_text(const Path& path) {
  std::string bytes = read_bytes(path);
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return from_utf16(std::string_view(bytes).substr(2), bytes[0] == '\xFF');
  return bytes;
}

std::string checksum(const Path& path) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  if (SHA256File(path.c_str(), digits.data()) == nullptr) throw InputError("{}: cannot be read", path.string());
  return digits.data();
}

bool has_suffix(const Path& path, std::string_view suffix) {
  return lower_case(path.filename().string()).ends_with(suffix);
}

OutputStream::OutputStream(Path path) : path_(std::move(path)), stream_(path_, std::ios::binary) { check(); }

void OutputStream::write(std::string_view bytes) {
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  check();
}

void OutputStream::close() {
  stream_.close();
  check();
}

void OutputStream::check() {
  if (!stream_) throw RunError("{}: cannot be written: {}", path_.string(), std::strerror(errno));
}

void force_to_disk(const Path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  const bool is_safe = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  if (file >= 0) close(file);
  if (!is_safe) throw RunError("{}: cannot be written; is the disk full?", path.string());
}

void write_bytes(const Path& path, std::string_view bytes) {
  OutputStream stream(path);
  stream.write(bytes);
  stream.close();
}

}  // namespace fieldwalk::io
