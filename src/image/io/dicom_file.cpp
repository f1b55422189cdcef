#include "image/io/dicom_file.h"

#include <gdcmParseException.h>
#include <gdcmReader.h>

#include <cstring>
#include <optional>

#include "image/io/deflate.h"
#include "image/io/muted_streams.h"
#include "io/mapped_file.h"

namespace fieldwalk::io {
namespace {

constexpr std::size_t preamble_bytes = 128;

/// A file that throws at a read past its end. GDCM answers a ParseException by starting again with another of the
/// faulty encodings that it knows, so files that need those still open.
class StrictFile : private std::filebuf {
 public:
  explicit StrictFile(const Path& path) {
    open(path, std::ios::in | std::ios::binary);
    stream.exceptions(std::ios::failbit | std::ios::badbit);
  }

  std::istream stream{this};
  bool is_overrun = false;  ///< In GDCM's latest attempt, since it passes over some of the exceptions.

 private:
  std::streamsize xsgetn(char* to, std::streamsize count) override {
    if (std::filebuf::xsgetn(to, count) == count) return count;
    is_overrun = true;
    throw gdcm::ParseException();
  }

  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
    if (from == std::ios::beg) is_overrun = false;
    return std::filebuf::seekoff(offset, from, mode);
  }
};

/// Where the first element with this tag or a later one ends, or where its value begins if it is in `skipped`.
std::optional<std::size_t> parse_up_to(const Path& path, const gdcm::Tag& tag, const std::set<gdcm::Tag>& skipped) {
  StrictFile file(path);
  gdcm::Reader reader;
  reader.SetStream(file.stream);
  try {
    if (!reader.ReadUpToTag(tag, skipped) || file.is_overrun) return {};
    return reader.GetStreamCurrentPosition();
  } catch (const std::exception&) {
    return {};
  }
}

/// The File Meta Information, as far as it can be read.
struct MetaInformation {
  explicit MetaInformation(const Path& path) {
    StrictFile file(path);
    try {
      file.stream.seekg(preamble_bytes + 4);
      elements.ReadCompat(file.stream);
      end = static_cast<std::size_t>(file.stream.tellg());
    } catch (const std::exception&) {
      is_cut = file.is_overrun;
    }
  }

  bool may_be_of_ct() const {
    if (!elements.FindDataElement(gdcm::Tag(2, 2))) return is_cut;
    const std::string padded = elements.GetMediaStorageAsString();
    // The classes of enhanced CT extend the UID of CT Image Storage.
    return (padded.substr(0, padded.find('\0')) + '.').starts_with("1.2.840.10008.5.1.4.1.1.2.");
  }

  std::string unknown_syntax() const {
    const gdcm::ByteValue* const value = elements.GetDataElement(gdcm::Tag(2, 0x10)).GetByteValue();
    if (is_cut || value == nullptr) return {};
    const std::string uid(value->GetPointer(), strnlen(value->GetPointer(), value->GetLength()));
    return gdcm::TransferSyntax::GetTSType(uid.c_str()) == gdcm::TransferSyntax::TS_END ? uid : "";
  }

  gdcm::FileMetaInformation elements;
  std::optional<std::size_t> end;
  bool is_cut = false;
};

/// The tag at an offset, or the lowest tag if the file has no room for one there.
gdcm::Tag tag_at(const Path& path, std::size_t offset, bool is_big_endian) {
  std::ifstream stream(path, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(offset));
  gdcm::Tag tag;
  is_big_endian ? tag.Read<gdcm::SwapperDoOp>(stream) : tag.Read<gdcm::SwapperNoOp>(stream);
  return stream ? tag : gdcm::Tag(0, 0);
}

DicomExtent data_set_extent(const Path& path, bool is_big_endian) {
  gdcm::Tag last(0x7FE0, 0x0010);  // Pixel Data
  std::optional<std::size_t> end = parse_up_to(path, last, {});
  if (!end) return parse_up_to(path, last, {last}) ? DicomExtent::cut_pixels : DicomExtent::no_pixels;
  // Padding and private elements may follow. Tags rise, so anything else is filler, which GDCM passes over.
  for (gdcm::Tag next; last < (next = tag_at(path, *end, is_big_endian)); last = next) {
    end = parse_up_to(path, next, {});
    if (!end) return DicomExtent::cut_elsewhere;
  }
  return DicomExtent::whole;
}

}  // namespace

DicomFile inspect_dicom(const Path& path) {
  const MutedStreams muted;
  const std::string start = read_bytes(path, preamble_bytes + 4);
  if (start.size() < preamble_bytes + 4) return {};
  if (!start.ends_with("DICM")) {
    // Old files have no preamble, and begin with one of these groups.
    const int group = tag_at(path, 0, false).GetGroup();
    gdcm::Reader reader;
    reader.SetFileName(path.c_str());
    return (group == 2 || group == 8) && reader.CanRead() ? DicomFile{data_set_extent(path, false), true} : DicomFile{};
  }
  const MetaInformation meta(path);
  const gdcm::TransferSyntax& syntax = meta.elements.GetDataSetTransferSyntax();
  DicomFile file{.is_dicom = true, .unknown_syntax = meta.unknown_syntax(), .may_be_ct = meta.may_be_of_ct()};
  if (meta.end && syntax == gdcm::TransferSyntax::DeflatedExplicitVRLittleEndian) {
    // GDCM inflates through a stream of its own, which does not throw.
    const bool is_whole = is_whole_deflate(MappedFile(path).bytes().substr(*meta.end));
    file.extent = is_whole ? DicomExtent::whole : DicomExtent::cut_elsewhere;
  } else if (!meta.is_cut) {
    file.extent = data_set_extent(path, syntax == gdcm::TransferSyntax::ExplicitVRBigEndian);
  }
  return file;
}

bool is_whole_up_to(const Path& path, std::uint32_t tag) {
  const MutedStreams muted;
  return parse_up_to(path, gdcm::Tag(tag), {}).has_value();
}

}  // namespace fieldwalk::io
