#include "io/image/completeness.h"

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "io/image/deflate.h"

namespace fieldwalk::io {
namespace {

void require_data(const Path& file, std::size_t offset, bool is_packed, std::size_t bytes) {
  require_readable(file);
  const bool is_whole =
      file_size(file) >= offset && (is_packed ? unpacks_to(std::string_view(read_bytes(file)).substr(offset), bytes)
                                              : file_size(file) - offset >= bytes);
  if (!is_whole) throw InputError("it is cut short or damaged: its header promises {} bytes of data", bytes);
}

struct TextHeader {
  std::map<std::string, std::string> fields;  ///< By their names in lower case.
  std::size_t bytes = 0;
};

/// Reads "name <separator> value" lines, up to the field `last` or else to a blank line.
TextHeader text_header(const Path& path, char separator, std::string_view last = {}) {
  TextHeader header;
  std::ifstream stream(path, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    header.bytes += line.size() + 1;
    const std::size_t split = std::min(line.find(separator), line.size());
    const std::string name = lower_case(trim(std::string_view(line).substr(0, split)));
    if (split < line.size()) header.fields[name] = trim(std::string_view(line).substr(split + 1));
    if (name == last) break;
  }
  return header;
}

/// Data in one file, its header's or another. ITK checks a list or a pattern of files itself.
void require_data_named(const Path& path, const std::string& name, std::size_t header_bytes, bool is_packed,
                        std::size_t bytes) {
  if (name.empty() || lower_case(name) == "local") return require_data(path, header_bytes, is_packed, bytes);
  if (!name.starts_with("LIST") && name.find('%') == std::string::npos)
    require_data(path.parent_path() / name, 0, is_packed, bytes);
}

}  // namespace

void require_whole_nifti(const Path& path, std::size_t offset, std::size_t bytes) {
  require_data(path, 0, read_bytes(path, 2) == "\x1F\x8B", offset + bytes);
}

void require_whole_metaimage(const Path& path, std::size_t bytes) {
  TextHeader header = text_header(path, '=', "elementdatafile");
  if (lower_case(header.fields["binarydata"]) == "false") return;
  require_data_named(path, header.fields["elementdatafile"], header.bytes,
                     lower_case(header.fields["compresseddata"]) == "true", bytes);
}

void require_whole_nrrd(const Path& path, std::size_t bytes) {
  TextHeader header = text_header(path, ':');
  const std::string& encoding = header.fields["encoding"];
  if (encoding != "raw" && !encoding.starts_with("gz")) return;
  require_data_named(path, header.fields["data file"] + header.fields["datafile"], header.bytes, encoding != "raw",
                     bytes);
}

void require_whole_dicom(const Path& path) {
  using namespace std::string_view_literals;
  const std::string bytes = read_bytes(path);
  const std::size_t tag = bytes.rfind("\xE0\x7F\x10\x00"sv);
  if (tag == std::string::npos) return;
  std::string_view rest = std::string_view(bytes).substr(tag + 4);
  if (rest.starts_with("OW\0\0"sv) || rest.starts_with("OB\0\0"sv)) rest.remove_prefix(4);
  std::uint32_t length = 0;
  rest.copy(reinterpret_cast<char*>(&length), sizeof length);
  // Compressed pixels have no length, and end with a delimiter.
  const bool is_whole = length == 0xFFFFFFFF ? rest.rfind("\xFE\xFF\xDD\xE0") != std::string_view::npos
                                             : rest.size() >= sizeof length + length;
  if (!is_whole) throw InputError("it is cut short within its pixels");
}

bool begins_as_ct_slice(const Path& path) {
  const std::string start = read_bytes(path, 256);
  return start.find("DICM") == 128 && start.find("1.2.840.10008.5.1.4.1.1.2", 128) != std::string::npos &&
         start.find("1.2.840.10008.5.1.4.1.1.20", 128) == std::string::npos;
}

}  // namespace fieldwalk::io
