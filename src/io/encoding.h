#pragma once

#include <string>

namespace fieldwalk::io {

/// Decodes a text file: UTF-8, UTF-16 or UTF-32, or else Windows' superset of Latin-1. A byte order mark is taken off.
std::string to_utf8(std::string bytes);

}  // namespace fieldwalk::io
