#include "io/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>

#include "base/error.h"

namespace fieldwalk::io {
namespace {

std::optional<std::string> decoded(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw RunError("this system's iconv cannot read {}", encoding);
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

/// Without a mark, UTF-16 shows in the zero half of each ASCII letter.
const char* wide_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  if (bytes.size() < 4 || (bytes[0] == 0) != (bytes[2] == 0) || (bytes[1] == 0) != (bytes[3] == 0) ||
      (bytes[0] == 0) == (bytes[1] == 0))
    return nullptr;
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

}  // namespace

std::string to_utf8(std::string bytes) {
  if (const char* encoding = wide_encoding(bytes)) {
    if (std::optional<std::string> text = decoded(bytes, encoding)) return *std::move(text);
    throw InputError("it begins as {}, but is damaged or cut short", encoding);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes;
  for (const char* encoding : {"UTF-8", "CP1252", "ISO-8859-1"}) {
    if (std::optional<std::string> text = decoded(bytes, encoding)) return *std::move(text);
  }
  return bytes;
}

}  // namespace fieldwalk::io
