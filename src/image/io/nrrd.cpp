#include "image/io/nrrd.h"

#include <NrrdIO.h>
#include <fmt/printf.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/text.h"
#include "image/io/deflate.h"
#include "image/io/muted_streams.h"

namespace fieldwalk::io {
namespace {

class NrrdFile {
 public:
  enum Part : bool { header_alone, with_voxels };

  NrrdFile(const Path& path, Part part) {
    state->skipData = state->keepNrrdDataFileOpen = part == header_alone ? 1 : 0;
    // NrrdIO keeps its errors in one list for the whole process.
    const MutedStreams turn;
    if (nrrdLoad(nrrd.get(), path.c_str(), state.get()) != 0) {
      const std::unique_ptr<char, void (*)(void*)> trace(biffGetDone(NRRD), std::free);
      // The last line has the cause, after the name of a function.
      const std::string_view cause = split_words(trace.get(), "\n").back();
      throw InputError("it is cut short, damaged or no NRRD ({})", trim(cause.substr(cause.find(':') + 1)));
    }
    data.reset(state->dataFile);
  }

  std::size_t bytes() const { return nrrdElementNumber(nrrd.get()) * nrrdElementSize(nrrd.get()); }

  /// What the data file holds from the first voxel on.
  std::size_t bytes_left() const {
    struct stat status{};
    fstat(fileno(data.get()), &status);
    return std::max<Index>(status.st_size - ftello(data.get()), 0);
  }

  std::unique_ptr<Nrrd, Nrrd* (*)(Nrrd*)> nrrd{nrrdNew(), nrrdNuke};
  std::unique_ptr<NrrdIoState, NrrdIoState* (*)(NrrdIoState*)> state{nrrdIoStateNew(), nrrdIoStateNix};
  std::unique_ptr<FILE, FILE* (*)(FILE*)> data{nullptr, airFclose};  ///< Of a header alone, if it has one data file.
};

Element nrrd_element(const Nrrd& nrrd) {
  static const std::map<int, Element> elements{{nrrdTypeChar, Element::int8},     {nrrdTypeUChar, Element::uint8},
                                               {nrrdTypeShort, Element::int16},   {nrrdTypeUShort, Element::uint16},
                                               {nrrdTypeInt, Element::int32},     {nrrdTypeUInt, Element::uint32},
                                               {nrrdTypeLLong, Element::int64},   {nrrdTypeULLong, Element::uint64},
                                               {nrrdTypeFloat, Element::float32}, {nrrdTypeDouble, Element::float64}};
  if (!elements.contains(nrrd.type)) throw InputError("its voxels are blocks, and not numbers");
  return elements.at(nrrd.type);
}

/// NrrdIO would allocate whatever the header claims, before it found the data missing.
void require_nrrd_data(const NrrdFile& file) {
  if (!file.data || file.state->encoding->isCompression != 0) return;
  const bool is_text = file.state->encoding == nrrdEncodingAscii;
  const std::size_t needed = is_text ? nrrdElementNumber(file.nrrd.get()) : file.bytes();
  if (file.bytes_left() < needed)
    throw InputError("it is cut short: its header promises {} {}", needed, is_text ? "numbers" : "bytes of data");
}

/// The files that a detached header names are inputs too.
void require_nrrd_data_files(const NrrdIoState& state, const Path& folder) {
  for (unsigned i = 0; i < state.dataFNArr->len; ++i) require_readable(folder / state.dataFN[i]);
  if (state.dataFNFormat == nullptr) return;
  for (int i = 0; i <= (state.dataFNMax - state.dataFNMin) / state.dataFNStep; ++i)
    require_readable(folder / fmt::sprintf(state.dataFNFormat, state.dataFNMin + i * state.dataFNStep));
}

std::vector<StoredImage> nrrd_volumes(const Path& path, const NrrdFile& file, const Grid& grid, VoxelLayout layout) {
  const NrrdIoState& state = *file.state;
  const bool is_bzip2 = state.encoding == nrrdEncodingBzip2;
  if (is_bzip2 && (!file.data || state.byteSkip < 0))
    throw InputError("bzip2 is read only from one data file, without 'byte skip: -1'; save it with gzip");
  if (!file.data || state.encoding->isCompression == 0 || state.byteSkip < 0) {
    const NrrdFile whole(path, NrrdFile::with_voxels);
    return split_volumes({static_cast<const char*>(whole.nrrd->data), whole.bytes()}, grid, layout);
  }
  // ITK builds NrrdIO without bzip2.
  std::string packed(file.bytes_left(), '\0');
  packed.resize(std::fread(packed.data(), 1, packed.size(), file.data.get()));
  const std::size_t bytes = state.byteSkip + file.bytes();
  require_room_for(static_cast<double>(state.byteSkip), Element::uint8);
  const std::optional<HostArray<char>> plain = is_bzip2 ? decompress_bzip2(packed, bytes) : decompress(packed, bytes);
  if (!plain) throw InputError("it is cut short or damaged: its header promises {} bytes of data", bytes);
  layout.order = state.endian == airEndianBig ? std::endian::big : std::endian::little;
  return split_volumes({plain->data() + state.byteSkip, file.bytes()}, grid, layout);
}

Vec3d nrrd_vector(const double* values) { return {values[0], values[1], values[2]}; }

/// In a space of two dimensions, NrrdIO leaves the third coordinate NaN.
Vec3d nrrd_space_vector(const Nrrd& nrrd, const double* values) {
  return {values[0], values[1], nrrd.spaceDim == 2 ? 0 : values[2]};
}

/// The first three axes that can be of space, or the only two. Those with a direction or a spacing go first.
std::vector<unsigned> space_axes(const Nrrd& nrrd) {
  std::vector<unsigned> axes;
  for (unsigned i = 0; i < nrrd.dim; ++i) {
    const NrrdAxisInfo& axis = nrrd.axis[i];
    if (axis.kind == nrrdKindUnknown || nrrdKindIsDomain(axis.kind) != 0) axes.push_back(i);
  }
  if (axes.size() < 2) throw InputError("it has {}, but must have 2 or 3", counted(std::ssize(axes), "dimension"));
  std::ranges::stable_partition(axes, [&](unsigned i) {
    const NrrdAxisInfo& axis = nrrd.axis[i];
    return axis.kind != nrrdKindTime && (length(nrrd_vector(axis.spaceDirection)) > 0 || isfinite(axis.spacing));
  });
  if (axes.size() > 3) axes.resize(3);
  std::ranges::sort(axes);
  return axes;
}

/// From the file's space to LPS.
Matrix3 nrrd_frame(const Nrrd& nrrd, Reading& reading) {
  switch (nrrd.space) {
    case nrrdSpaceRightAnteriorSuperior:
    case nrrdSpaceRightAnteriorSuperiorTime:
      return ras_to_lps;
    case nrrdSpaceLeftAnteriorSuperior:
    case nrrdSpaceLeftAnteriorSuperiorTime:
      return diagonal({1, -1, 1});
    case nrrdSpaceLeftPosteriorSuperior:
    case nrrdSpaceLeftPosteriorSuperiorTime:
    case nrrdSpaceUnknown:
      return identity;
    default:
      reading.remark("its space, {}, is not the patient's, and is taken for LPS", airEnumStr(nrrdSpace, nrrd.space));
      return identity;
  }
}

/// The millimetres in a unit of each coordinate.
Vec3d nrrd_units(const Nrrd& nrrd, const std::vector<unsigned>& axes, Reading& reading) {
  Vec3d units{1, 1, 1};
  for (int i = 0; i < std::ssize(axes); ++i) {
    const char* const unit = nrrd.spaceUnits[i] != nullptr ? nrrd.spaceUnits[i] : nrrd.axis[axes.at(i)].units;
    if (unit == nullptr || *unit == '\0') continue;
    component(units, i) = millimetres_in(unit).value_or(1);
    if (!millimetres_in(unit)) reading.remark("its unit '{}' is no known length, and is taken for mm", excerpt(unit));
  }
  return units;
}

/// In the file's own space and units.
Affine nrrd_index_to_space(const Nrrd& nrrd, std::vector<unsigned> axes, Reading& reading) {
  const auto vector = [&](const double* values) {
    return axes.size() == 2 ? nrrd_space_vector(nrrd, values) : nrrd_vector(values);
  };
  Matrix3 steps = identity;
  for (int i = 0; i < std::ssize(axes); ++i) {
    const NrrdAxisInfo& axis = nrrd.axis[axes.at(i)];
    if (is_finite(vector(axis.spaceDirection))) {
      component(steps, i) = vector(axis.spaceDirection);
    } else if (isfinite(axis.spacing)) {
      component(steps, i) = component(steps, i) * axis.spacing;
    } else {
      reading.remark("it has an axis without a spacing, which is taken for 1");
    }
  }
  Vec3d origin = vector(nrrd.spaceOrigin);
  std::array<double, NRRD_DIM_MAX> from_mins{};
  if (nrrd.spaceDim == 0 &&
      nrrdOriginCalculate(&nrrd, axes.data(), axes.size(), nrrdCenterCell, from_mins.data()) == nrrdOriginStatusOkay)
    origin = nrrd_vector(from_mins.data());
  const Affine to_space{transpose(steps), is_finite(origin) ? origin : Vec3d{}};
  return axes.size() == 2 ? with_normal(to_space) : to_space;
}

struct NrrdLayout : VoxelLayout {
  bool holds_vectors = false;  ///< Of space, unlike colours or phases.
};

NrrdLayout nrrd_layout(const Nrrd& nrrd, const std::vector<unsigned>& axes, const Reading& reading) {
  NrrdLayout layout{{.element = nrrd_element(nrrd), .dimensions = static_cast<int>(axes.size())}};
  Index stride = 1;
  for (unsigned i = 0; i < nrrd.dim; stride *= static_cast<Index>(nrrd.axis[i++].size)) {
    const int kind = nrrd.axis[i].kind;
    const auto size = static_cast<Index>(nrrd.axis[i].size);
    if (const auto place = std::ranges::find(axes, i); place != axes.end()) {
      layout.strides.at(place - axes.begin()) = stride;
      continue;
    }
    if (size == 1) continue;
    const bool may_be_vector = size == layout.dimensions && (reading.components == 3 || is_floating(layout.element));
    const bool is_list = kind == nrrdKindList || (kind == nrrdKindUnknown && may_be_vector);
    const bool is_series = is_list ? reading.components == 1 : kind == nrrdKindUnknown || nrrdKindIsDomain(kind) != 0;
    VoxelLayout::Axis& axis = is_series ? layout.volumes : layout.components;
    if (axis.size > 1 && stride != axis.stride * axis.size)
      throw InputError("it has {} axes, but only space, one of components and one of volumes fit", nrrd.dim);
    axis = {axis.size * size, axis.size > 1 ? axis.stride : stride};
    if (is_series) {
      layout.time_step = isfinite(nrrd.axis[i].spacing) ? nrrd.axis[i].spacing : nrrd.axis[i].spaceDirection[3];
      continue;
    }
    constexpr std::array vector_kinds{nrrdKindVector,  nrrdKindCovariantVector, nrrdKindNormal,
                                      nrrdKind3Vector, nrrdKind3Gradient,       nrrdKind3Normal};
    const bool is_sequence = has_suffix(reading.source.path, ".seq.nrrd");
    layout.holds_vectors = axis.size == layout.dimensions &&
                           (is_list ? may_be_vector && !is_sequence : std::ranges::count(vector_kinds, kind) > 0);
  }
  return layout;
}

/// From a vector as it is stored to LPS millimetres.
Matrix3 nrrd_vector_map(const Nrrd& nrrd, const Matrix3& frame, Vec3d units, Reading& reading) {
  if (const std::optional<double> own = millimetres_in(nrrd.sampleUnits == nullptr ? "" : nrrd.sampleUnits))
    units = {*own, *own, *own};
  const auto& columns = nrrd.measurementFrame;
  const Matrix3 measured = transpose({nrrd_space_vector(nrrd, columns[0]), nrrd_space_vector(nrrd, columns[1]),
                                      nrrd.spaceDim == 2 ? identity.z : nrrd_vector(columns[2])});
  if (isfinite(determinant(measured))) return frame * diagonal(units) * measured;
  if (frame.y.y < 0) {
    reading.remark("it has no measurement frame, so its vectors are taken to be {}, although ITK takes them for LPS",
                   airEnumStr(nrrdSpace, nrrd.space));
  }
  return frame * diagonal(units);
}

}  // namespace

bool is_nrrd(const Path& path) { return has_suffix(path, ".nrrd") || has_suffix(path, ".nhdr"); }

std::vector<StoredImage> read_nrrd(Reading& reading) {
  const Path& path = reading.source.path;
  const NrrdFile file(path, NrrdFile::header_alone);
  const Nrrd& nrrd = *file.nrrd;
  require_nrrd_data_files(*file.state, path.parent_path());
  const std::vector<unsigned> axes = space_axes(nrrd);
  double values = 1;
  for (unsigned i = 0; i < nrrd.dim; ++i) values *= static_cast<double>(nrrd.axis[i].size);
  require_room_for(values, nrrd_element(nrrd));
  require_nrrd_data(file);

  const Matrix3 frame = nrrd_frame(nrrd, reading);
  const Vec3d units = nrrd_units(nrrd, axes, reading);
  const auto size = [&](int i) { return i < std::ssize(axes) ? static_cast<Index>(nrrd.axis[axes[i]].size) : 1; };
  const Grid grid = checked_grid({size(0), size(1), size(2)},
                                 Affine{frame * diagonal(units), {}} * nrrd_index_to_space(nrrd, axes, reading));
  const NrrdLayout layout = nrrd_layout(nrrd, axes, reading);
  std::vector<StoredImage> volumes = nrrd_volumes(path, file, grid, layout);
  if (layout.holds_vectors) {
    for (StoredImage& volume : volumes) map_vectors(volume, nrrd_vector_map(nrrd, frame, units, reading));
  }
  return volumes;
}

void require_whole_nrrd(const Path& path) { require_nrrd_data(NrrdFile(path, NrrdFile::header_alone)); }

}  // namespace fieldwalk::io
