#include "io/sph/gadget_binary.h"

#include <bit>
#include <numeric>

#include "base/error.h"

namespace fieldwalk::io {
namespace {

constexpr Uint32 header_bytes = 256;

/// Numbers of one width, 4 or 8 bytes.
struct Numbers {
  std::string_view bytes;
  Index width;
  bool is_big_endian;

  Uint64 integer(Index i) const {
    Uint64 value = 0;
    for (Index byte = 0; byte < width; ++byte) {
      value = value << 8 | static_cast<Byte>(bytes[i * width + (is_big_endian ? byte : width - 1 - byte)]);
    }
    return value;
  }

  double real(Index i) const {
    return width == 4 ? std::bit_cast<float>(static_cast<Uint32>(integer(i))) : std::bit_cast<double>(integer(i));
  }
  Vec3d vector(Index i) const { return {real(3 * i), real(3 * i + 1), real(3 * i + 2)}; }
};

/// Fortran records: each has its length before and after it.
class Records {
 public:
  explicit Records(std::string_view bytes)
      : rest_(bytes), is_big_endian_(bytes.starts_with('\0') && bytes.substr(1).starts_with('\0')) {
    if (bytes.size() > 8 && bytes.substr(4, 4) == "HEAD")
      throw InputError("it is in GADGET's format 2; save it as format 1 or HDF5");
    if (bytes.size() < 4 || length_at(0) != header_bytes) throw InputError("it is neither HDF5 nor GADGET's format 1");
  }

  /// The next record, which holds `count` numbers.
  Numbers take(const char* name, Index count) {
    const Index length = rest_.size() >= 4 ? length_at(0) : 0;
    if (std::ssize(rest_) < length + 8) throw InputError("it is cut short in the block of {}", name);
    if (length != length_at(length + 4) || (length != 4 * count && length != 8 * count)) {
      throw InputError("the block of {} has {} bytes, which does not fit the {} numbers that the header promises", name,
                       length, count);
    }
    const Numbers numbers{rest_.substr(4, length), length == 4 * count ? 4 : 8, is_big_endian_};
    rest_.remove_prefix(length + 8);
    return numbers;
  }

 private:
  Index length_at(Index offset) const {
    return static_cast<Index>(Numbers{rest_.substr(offset), 4, is_big_endian_}.integer(0));
  }

  std::string_view rest_;
  bool is_big_endian_;
};

GadgetHeader header_of(const Numbers& words) {
  const Numbers doubles{words.bytes, 8, words.is_big_endian};
  GadgetHeader header{
      .time = doubles.real(9), .box_size = doubles.real(16), .files = static_cast<Index>(words.integer(31))};
  for (int type = 0; type < sph::particle_types; ++type) {
    header.counts[type] = static_cast<Index>(words.integer(type));
    header.masses[type] = doubles.real(3 + type);
  }
  return header;
}

HostArray<double> masses_of(const GadgetHeader& header, Records& records) {
  Index listed = 0;
  for (int type = 0; type < sph::particle_types; ++type) listed += header.masses[type] == 0 ? header.counts[type] : 0;
  const Numbers own = listed > 0 ? records.take("masses", listed) : Numbers{};
  HostArray<double> masses;
  Index next = 0;
  for (int type = 0; type < sph::particle_types; ++type) {
    for (Index i = 0; i < header.counts[type]; ++i)
      masses.push_back(header.masses[type] == 0 ? own.real(next++) : header.masses[type]);
  }
  return masses;
}

}  // namespace

GadgetFile read_gadget_binary(const Path& path) {
  const std::string bytes = read_bytes(path);
  Records records(bytes);
  const GadgetHeader header = header_of(records.take("the header", header_bytes / 4));
  const Index count = std::reduce(header.counts.begin(), header.counts.end());
  const Numbers positions = records.take("positions", 3 * count);
  const Numbers velocities = records.take("velocities", 3 * count);
  const Numbers ids = records.take("identifiers", count);
  sph::Particles particles{.masses = masses_of(header, records)};
  for (Index i = 0; i < count; ++i) {
    particles.positions.push_back(positions.vector(i));
    particles.velocities.push_back(velocities.vector(i));
    particles.ids.push_back(ids.integer(i));
  }
  const Numbers energies = header.counts[0] > 0 ? records.take("internal energies", header.counts[0]) : Numbers{};
  for (Index i = 0; i < header.counts[0]; ++i) particles.internal_energies.push_back(energies.real(i));
  return {header, std::move(particles)};
}

}  // namespace fieldwalk::io
