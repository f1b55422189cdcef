#pragma once

#include <string_view>

#include "io/file.h"

namespace fieldwalk::io {

/// Compresses on all cores, as a chain of gzip members, which every gzip reader joins.
void write_gzip(OutputStream& stream, std::string_view bytes);

/// Whether gzip or zlib data is sound and unpacks to at least this many bytes.
bool unpacks_to(std::string_view packed, std::size_t bytes);

}  // namespace fieldwalk::io
