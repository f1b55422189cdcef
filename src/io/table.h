#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/file.h"

namespace fieldwalk::io {

/// Takes one record off the text, and counts its lines. Quoted cells may span several.
std::vector<std::string> take_csv_record(std::string_view& text, char separator, std::size_t& line);

/// A table of text cells, from Geo-EAS or from CSV with commas, semicolons or tabs. Blank rows are passed over, and so
/// are title rows above the header.
class Table {
 public:
  explicit Table(Path path);

  /// A table that a caller holds, by its columns, which must be equally long. Messages count its rows from 0.
  Table(const std::string& name, std::vector<std::string> names, std::vector<std::vector<std::string>> columns);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return names_.size(); }
  const std::string& name(std::size_t column) const { return names_[column]; }

  bool is_named_once(std::size_t column) const;

  /// The column with the first of these names that the table has, without regard to case. "#3" is the third.
  std::optional<std::size_t> find(const std::vector<std::string>& names) const;

  /// The same, or an error that lists the table's columns.
  std::size_t column(const std::vector<std::string>& names) const;

  const std::string& text(std::size_t row, std::size_t column) const { return rows_[row].cells[column]; }

  /// Takes a decimal comma too, unless commas part the cells.
  std::optional<double> parse(std::string text) const;

  /// A cell that must hold a number.
  double number(std::size_t row, std::size_t column) const;

  /// "file, line 7", to begin a message.
  std::string place(std::size_t row) const;

  const Path& path() const { return path_; }

 private:
  struct Row {
    std::size_t line;
    std::vector<std::string> cells;
  };

  bool read_geo_eas(std::string_view text);
  void read_csv(std::string_view text);

  Path path_;
  char separator_ = ' ';
  const char* place_word_ = "line";
  std::vector<std::string> names_;
  std::vector<Row> rows_;
};

/// Tables in memory, which stand in for the files of their names.
struct HeldTables {
  std::map<Path, Table> tables;
  Table open(const Path& path) const { return tables.contains(path) ? tables.at(path) : Table(path); }
};

}  // namespace fieldwalk::io
