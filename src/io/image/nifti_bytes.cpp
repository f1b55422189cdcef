#include "io/image/nifti_bytes.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "io/image/deflate.h"
#include "io/mapped_file.h"

namespace fieldwalk::io {
namespace {

constexpr int nifti_header_size = 348;

class NiftiBytes {
 public:
  explicit NiftiBytes(std::string_view bytes) : bytes_(bytes) { is_swapped_ = at<int>(0) != nifti_header_size; }

  template <class T>
  T at(std::size_t offset) const {
    std::array<char, sizeof(T)> raw{};
    std::copy_n(bytes_.data() + offset, sizeof(T), raw.data());
    if (is_swapped_) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

 private:
  std::string_view bytes_;
  bool is_swapped_ = false;
};

}  // namespace

void check_nifti_header(const Path& path) {
  std::string bytes(nifti_header_size, '\0');
  // zlib, unlike libdeflate, can stop after the header. It also passes plain files through.
  gzFile file = gzopen(path.c_str(), "rb");
  const int length = gzread(file, bytes.data(), nifti_header_size);
  gzclose(file);
  if (length < nifti_header_size) throw InputError("it is cut short or damaged within its header");
  const NiftiBytes header(bytes);
  if (header.at<int>(0) != nifti_header_size) return;

  const auto require_finite = [&](bool is_used, std::size_t offset, std::size_t count, const char* name) {
    for (std::size_t i = 0; is_used && i < count; ++i) {
      const auto value = header.at<float>(offset + 4 * i);
      if (!(std::fabs(value) < 1e9f)) throw InputError("its header is damaged: {} holds {}", name, value);
    }
  };
  require_finite(true, 80, 3, "pixdim");
  require_finite(true, 108, 1, "vox_offset");
  require_finite(header.at<std::int16_t>(252) > 0, 256, 6, "the qform");
  require_finite(header.at<std::int16_t>(254) > 0, 280, 12, "the sform");
}

std::vector<NonFinite> scan_nifti(const Path& path, std::size_t offset, std::size_t values, std::size_t width,
                                  bool are_floats) {
  const MappedFile file(path);
  const std::size_t size = std::max<std::size_t>(offset, nifti_header_size) + values * width;
  std::string_view bytes = file.bytes();
  HostArray<char> plain;
  if (bytes.starts_with("\x1F\x8B")) {
    plain = unpacked(bytes, size).value_or(HostArray<char>());
    bytes = {plain.data(), plain.size()};
  }
  if (bytes.size() < size) throw InputError("it is cut short or damaged: its header promises {} bytes of data", size);

  if (are_floats && width != 4 && width != 8)
    throw InputError("its header is damaged: bitpix does not fit the datatype");
  std::vector<NonFinite> found;
  const NiftiBytes numbers(bytes);
  for (std::size_t place = 0; are_floats && place < values; ++place) {
    const double value = width == 4 ? numbers.at<float>(offset + 4 * place) : numbers.at<double>(offset + 8 * place);
    if (!std::isfinite(value)) found.push_back({place, static_cast<float>(value)});
  }
  return found;
}

}  // namespace fieldwalk::io
