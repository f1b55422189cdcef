#include "io/table.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace fieldwalk::io {
namespace {

/// The separator on most of the first lines. A comma loses ties, since it may be a decimal mark.
char find_separator(std::string_view text) {
  const auto lines_with = [&](char separator) {
    std::string_view rest = text;
    int count = 0;
    for (int line = 0; line < 50; ++line) count += take_line(rest).find(separator) != std::string_view::npos ? 1 : 0;
    return count;
  };
  return std::ranges::max({'\t', ';', ','}, {}, lines_with);
}

}  // namespace

std::vector<std::string> take_csv_record(std::string_view& text, char separator, std::size_t& line) {
  std::vector<std::string> cells(1);
  const std::size_t first_line = line + 1;
  for (bool is_quoted = false;;) {
    const std::string_view part = take_line(text);
    ++line;
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (part[i] == '"' && is_quoted && part.substr(i + 1).starts_with('"')) {
        cells.back() += part[++i];
      } else if (part[i] == '"' && (is_quoted || trim(cells.back()).empty())) {
        is_quoted = !is_quoted;
      } else if (part[i] == separator && !is_quoted) {
        cells.emplace_back();
      } else {
        cells.back() += part[i];
      }
    }
    if (!is_quoted) break;
    if (text.empty()) throw InputError("a quotation that opens on line {} never closes", first_line);
    cells.back() += '\n';
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

Table::Table(Path path) : path_(std::move(path)) {
  const std::string text = read_text(path_);
  if (text.find('\0') != std::string::npos) throw InputError("{}: is not a text table; save it as CSV", path_.string());
  if (!read_geo_eas(text)) blaming(path_.string(), [&] { read_csv(text); });
  if (rows_.empty()) throw InputError("{}: has no rows of data under a header", path_.string());
  for (std::size_t row = 0; row < rows(); ++row) {
    std::vector<std::string>& cells = rows_[row].cells;
    while (cells.size() > names_.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() != names_.size())
      throw InputError("{}: has {} cells, but the header has {}", place(row), cells.size(), names_.size());
  }
}

Table::Table(const std::string& name, std::vector<std::string> names, std::vector<std::vector<std::string>> columns)
    : path_(name),
      separator_(','),
      place_word_("row"),
      names_(std::move(names)),
      rows_(columns.empty() ? 0 : columns[0].size()) {
  if (rows_.empty()) throw InputError("{}: has no rows", name);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].size() != rows())
      throw InputError("{}: {} has {} rows, but {} has {}", name, names_[column], columns[column].size(), names_[0],
                       rows());
  }
  for (std::size_t row = 0; row < rows(); ++row) {
    rows_[row].line = row;
    rows_[row].cells.reserve(columns.size());
    for (const std::vector<std::string>& column : columns) rows_[row].cells.emplace_back(trim(column[row]));
  }
}

bool Table::read_geo_eas(std::string_view text) {
  take_line(text);
  // The count of columns may be followed by a grid's size, but not by a row's worth of numbers and then another.
  const std::vector<std::string_view> counts = split_words(take_line(text));
  const double count = counts.empty() ? 0 : parse_number(counts[0]).value_or(0);
  if (count < 1 || count > 1e4 || counts[0].find_first_not_of("0123456789") != std::string_view::npos) return false;
  std::vector<std::string> names;
  while (names.size() < static_cast<std::size_t>(count)) {
    const std::string_view name = trim(take_line(text));
    if (name.empty() || parse_number(split_words(name, " \t,;").empty() ? name : split_words(name, " \t,;")[0]))
      return false;
    names.emplace_back(name);
  }
  names_ = std::move(names);
  for (std::size_t line = names_.size() + 3; !text.empty(); ++line) {
    const std::vector<std::string_view> words = split_words(take_line(text));
    if (!words.empty()) rows_.push_back({line, {words.begin(), words.end()}});
  }
  return true;
}

void Table::read_csv(std::string_view text) {
  separator_ = find_separator(text);
  for (std::size_t line = 0; !text.empty();) {
    std::vector<std::string> cells = take_csv_record(text, separator_, line);
    const auto filled = std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); });
    if (names_.empty() && filled > 1) {
      names_ = std::move(cells);
      while (names_.back().empty()) names_.pop_back();
    } else if (!names_.empty() && filled > 0) {
      rows_.push_back({line, std::move(cells)});
    }
  }
}

bool Table::is_named_once(std::size_t column) const {
  return std::ranges::count(names_, lower_case(name(column)), lower_case) == 1;
}

std::optional<std::size_t> Table::find(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    const auto is_match = [&](const std::string& own) { return lower_case(own) == lower_case(name); };
    const auto matches = std::ranges::count_if(names_, is_match);
    if (matches > 1)
      throw InputError("{}: {} columns are named '{}'; rename all but one", path_.string(), matches, name);
    if (matches == 1) return std::ranges::find_if(names_, is_match) - names_.begin();
    const double number = name.starts_with('#') ? parse_number(name.substr(1)).value_or(0) : 0;
    if (number >= 1 && number <= static_cast<double>(columns())) return static_cast<std::size_t>(number) - 1;
  }
  return {};
}

std::size_t Table::column(const std::vector<std::string>& names) const {
  if (const std::optional<std::size_t> found = find(names)) return *found;
  throw InputError("{}: no column is named {}{}; it has {}", path_.string(), names.size() > 1 ? "any of " : "",
                   list_some(names, 9), list_some(names_, 20));
}

std::optional<double> Table::parse(std::string text) const {
  if (separator_ != ',') std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

double Table::number(std::size_t row, std::size_t column) const {
  if (const std::optional<double> value = parse(text(row, column))) return *value;
  throw InputError("{}: {} is '{}', which is not a number", place(row), name(column), text(row, column));
}

std::string Table::place(std::size_t row) const {
  return fmt::format("{}, {} {}", path_.string(), place_word_, rows_[row].line);
}

}  // namespace fieldwalk::io
