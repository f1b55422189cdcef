#include "io/sph/hdf5.h"

#include <hdf5.h>

#include <array>

#include "base/error.h"
#include "base/host_array.h"

namespace fieldwalk::io {
namespace {

class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// HDF5 would print its own stack of errors beside ours.
void silence() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

template <class Status>
Status written(Status status, const std::string& what) {
  if (status < 0) throw RunError("{} cannot be written; is the disk full?", what);
  return status;
}

template <class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, int>) return H5T_NATIVE_INT;
  if constexpr (std::is_same_v<T, Uint32>) return H5T_NATIVE_UINT32;
  if constexpr (std::is_same_v<T, Uint64>) return H5T_NATIVE_UINT64;
  return H5T_NATIVE_DOUBLE;
}

template <class T>
constexpr int rank_of = std::is_same_v<T, Vec3d> ? 2 : 1;

/// Vectors in memory have a fourth, unused column.
template <class T>
hid_t memory_space(hsize_t rows) {
  const std::array<hsize_t, 2> padded{rows, 4};
  const std::array<hsize_t, 2> used{rows, 3};
  const std::array<hsize_t, 2> start{};
  const hid_t space = H5Screate_simple(rank_of<T>, padded.data(), nullptr);
  H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, used.data(), nullptr);
  return space;
}

void select_rows(hid_t space, Range rows, hsize_t columns) {
  const std::array<hsize_t, 2> start{static_cast<hsize_t>(rows.first), 0};
  const std::array<hsize_t, 2> size{static_cast<hsize_t>(rows.count), columns};
  H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr);
}

/// Without times in it, the same run gives the same bytes.
hid_t timeless(hid_t property_class) {
  const hid_t properties = H5Pcreate(property_class);
  H5Pset_obj_track_times(properties, false);
  return properties;
}

void write_attribute(hid_t owner, const std::string& name, hid_t type, hsize_t count, const void* values) {
  const Handle space(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, nullptr));
  const Handle attribute(H5Acreate2(owner, name.c_str(), type, *space, H5P_DEFAULT, H5P_DEFAULT));
  written(H5Awrite(*attribute, type, values), name);
}

}  // namespace

bool is_hdf5(const Path& path) {
  silence();
  return H5Fis_hdf5(path.c_str()) > 0;
}

Hdf5Group Hdf5Group::open(const Path& path) {
  silence();
  const hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (id < 0) throw InputError("the HDF5 file is cut short, damaged, or still being written");
  return {id, ""};
}

Hdf5Group Hdf5Group::create(const Path& path) {
  silence();
  return {
      written(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, *Handle(timeless(H5P_FILE_CREATE)), H5P_DEFAULT), path.string()),
      path.string() + ':'};
}

Hdf5Group Hdf5Group::reopen(const Path& path) {
  silence();
  const hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  if (id < 0) throw RunError("{}: cannot be opened for writing; do all ranks see the same folder?", path.string());
  return {id, path.string() + ':'};
}

Hdf5Group::~Hdf5Group() { H5Idec_ref(id_); }

bool Hdf5Group::has(const std::string& name) const { return H5Lexists(id_, name.c_str(), H5P_DEFAULT) > 0; }

Hdf5Group Hdf5Group::group(const std::string& name) const {
  const hid_t id = H5Gopen2(id_, name.c_str(), H5P_DEFAULT);
  if (id < 0) throw InputError("it has no group {}/{}", name_, name);
  return {id, name_ + '/' + name};
}

Hdf5Group Hdf5Group::add_group(const std::string& name) const {
  if (has(name)) return group(name);
  const std::string whole = name_ + '/' + name;
  return {written(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, *Handle(timeless(H5P_GROUP_CREATE)), H5P_DEFAULT), whole),
          whole};
}

std::vector<double> Hdf5Group::attribute(const std::string& name) const {
  if (H5Aexists(id_, name.c_str()) <= 0) return {};
  const Handle attribute(H5Aopen(id_, name.c_str(), H5P_DEFAULT));
  std::vector<double> values(max<hssize_t>(0, H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute)))));
  if (H5Aread(*attribute, H5T_NATIVE_DOUBLE, values.data()) < 0)
    throw InputError("{}/{} does not hold numbers", name_, name);
  return values;
}

std::string Hdf5Group::text_attribute(const std::string& name) const {
  const Handle attribute(H5Aopen(id_, name.c_str(), H5P_DEFAULT));
  const Handle type(H5Tcopy(H5T_C_S1));
  std::string text(H5Aget_storage_size(*attribute) + 1, '\0');
  H5Tset_size(*type, text.size());
  if (H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))) != 1 ||
      H5Aread(*attribute, *type, text.data()) < 0)
    throw InputError("{}/{} is missing, or is not text", name_, name);
  return text.substr(0, text.find('\0'));
}

template <class T>
void Hdf5Group::set_attribute(const std::string& name, const std::vector<T>& values) const {
  write_attribute(id_, name, native_type<T>(), values.size(), values.data());
}

void Hdf5Group::set_attribute(const std::string& name, const std::string& text) const {
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(*type, text.size() + 1);
  write_attribute(id_, name, *type, 1, text.c_str());
}

template <class Array>
void Hdf5Group::read(const std::string& name, Index rows, Range part, Array& values) const {
  using T = typename Array::value_type;
  const Handle dataset(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  if (*dataset < 0) throw InputError("it has no dataset {}/{}", name_, name);
  const Handle space(H5Dget_space(*dataset));
  std::array<hsize_t, H5S_MAX_RANK> shape{0, 1};
  const int rank = H5Sget_simple_extent_dims(*space, shape.data(), nullptr);
  const hsize_t columns = rank_of<T> == 2 ? 3 : 1;
  if (rank > 2 || std::cmp_not_equal(shape[0], rows) || shape[1] != columns) {
    throw InputError("{}/{} has {} x {} numbers, but the header promises {} x {}", name_, name, shape[0], shape[1],
                     rows, columns);
  }
  if (part.count == 0) return;
  values.resize(values.size() + part.count);
  select_rows(*space, part, columns);
  if (H5Dread(*dataset, native_type<T>(), *Handle(memory_space<T>(part.count)), *space, H5P_DEFAULT,
              &values[values.size() - part.count]) < 0) {
    throw InputError("{}/{} is damaged, or does not hold numbers", name_, name);
  }
}

template <class T>
void Hdf5Group::write(const std::string& name, Index rows, Index first, std::span<const T> values) const {
  const std::array<hsize_t, 2> shape{static_cast<hsize_t>(rows), 3};
  const Handle space(H5Screate_simple(rank_of<T>, shape.data(), nullptr));
  const Handle dataset(has(name) ? H5Dopen2(id_, name.c_str(), H5P_DEFAULT)
                                 : H5Dcreate2(id_, name.c_str(), native_type<T>(), *space, H5P_DEFAULT,
                                              *Handle(timeless(H5P_DATASET_CREATE)), H5P_DEFAULT));
  select_rows(*space, {first, std::ssize(values)}, 3);
  written(
      H5Dwrite(*dataset, native_type<T>(), *Handle(memory_space<T>(values.size())), *space, H5P_DEFAULT, values.data()),
      name_ + '/' + name);
}

void Hdf5Group::flush() const { written(H5Fflush(id_, H5F_SCOPE_GLOBAL), name_); }

template void Hdf5Group::set_attribute(const std::string&, const std::vector<int>&) const;
template void Hdf5Group::set_attribute(const std::string&, const std::vector<Uint32>&) const;
template void Hdf5Group::set_attribute(const std::string&, const std::vector<double>&) const;
template void Hdf5Group::read(const std::string&, Index, Range, HostArray<double>&) const;
template void Hdf5Group::read(const std::string&, Index, Range, HostArray<Uint64>&) const;
template void Hdf5Group::read(const std::string&, Index, Range, HostArray<Vec3d>&) const;
template void Hdf5Group::read(const std::string&, Index, Range, HostArray<Uint32>&) const;
template void Hdf5Group::write(const std::string&, Index, Index, std::span<const Uint32>) const;
template void Hdf5Group::write(const std::string&, Index, Index, std::span<const double>) const;
template void Hdf5Group::write(const std::string&, Index, Index, std::span<const Uint64>) const;
template void Hdf5Group::write(const std::string&, Index, Index, std::span<const Vec3d>) const;

}  // namespace fieldwalk::io
