// The little of HDF5 that snapshots need, with owned handles and exceptions.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/vector.h"
#include "comm/distribution.h"
#include "io/file.h"
#include "sph/particles/datasets.h"

namespace fieldwalk::io {

/// A file's root, or a group in it. Faults in reading are InputErrors, and faults in writing are RunErrors.
class Hdf5Group {
 public:
  /// With checksums, reading finds any damage. Only HDF5 1.10 and later can read such a file.
  enum Guard : bool { unguarded, checksums };

  static Hdf5Group open(const Path& path);
  static Hdf5Group create(const Path& path, Guard guard = unguarded);

  /// To add to a file that was created.
  static Hdf5Group reopen(const Path& path, Guard guard = unguarded);

  Hdf5Group(const Hdf5Group&) = delete;
  Hdf5Group& operator=(const Hdf5Group&) = delete;
  ~Hdf5Group();

  bool has(const std::string& name) const;
  bool has_group(const std::string& path) const;
  Hdf5Group group(const std::string& name) const;

  /// The names of its groups and datasets.
  std::vector<std::string> members() const;

  /// Those of a dataset, or 0 if it is absent.
  Index rows_in(const std::string& name) const;

  /// Or opens it, if it is there.
  Hdf5Group add_group(const std::string& name) const;

  bool has_attribute(const std::string& name) const;
  bool has_numbers_in(const std::string& attribute) const;

  /// Empty if it is absent.
  std::vector<double> attribute(const std::string& name) const;

  std::string text_attribute(const std::string& name) const;

  /// These take int, Uint32 or double. A list of one is written as a scalar.
  template <class T>
  void set_attribute(const std::string& name, const std::vector<T>& values) const;
  void set_attribute(const std::string& name, const std::string& text) const;

  /// Appends a part of a dataset, which must have `rows`. These take Uint32, or any field's elements.
  template <class Array>
  void read(const std::string& name, Index rows, Range part, Array& values) const;
  template <class Array>
  void read(const std::string& name, Index rows, Array& values) const {
    read(name, rows, {0, rows}, values);
  }

  /// Writes from row `first` on. A dataset that is not there yet is made with `rows`.
  template <class T>
  void write(const std::string& name, Index rows, Index first, std::span<const T> values) const;
  template <class T>
  void write(const std::string& name, std::span<const T> values) const {
    write(name, std::ssize(values), 0, values);
  }

  /// The name and the shape of a dataset, if it has `rows` of plain numbers that can be read.
  std::optional<sph::Dataset> plain_dataset(const std::string& name, Index rows) const;
  /// As those above, for such a dataset.
  void read(Index rows, Range part, sph::Dataset& dataset) const;
  void write(Index rows, Index first, const sph::Dataset& dataset) const;

  /// A dataset of one string, which may be longer than an attribute can.
  std::string read_text(const std::string& name) const;
  void write_text(const std::string& name, const std::string& text) const;

  /// Brings all that was written to the disk.
  void flush() const;

 private:
  struct RowType;
  /// `make_room` gives the memory for the rows, once their shape is known to be right.
  void read_rows(const std::string& name, const RowType& type, Index rows, Range part,
                 const std::function<void*(std::int64_t dataset)>& make_room) const;
  void write_rows(const std::string& name, const RowType& type, Index rows, Range part, const void* values) const;

  Hdf5Group(std::int64_t id, std::string name, Guard guard = unguarded)
      : id_(id), name_(std::move(name)), guard_(guard) {}

  std::int64_t id_;
  std::string name_;
  Guard guard_;
};

bool is_hdf5(const Path& path);

}  // namespace fieldwalk::io
