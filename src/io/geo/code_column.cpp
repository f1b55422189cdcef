#include "io/geo/code_column.h"

#include <set>

#include "base/text.h"

namespace fieldwalk::io {

CodeColumn::CodeColumn(const Table& table, const std::string& name, std::vector<std::vector<std::string>>& groups,
                       Monitor& monitor)
    : table_(table), column_(table.column({name})) {
  std::set<std::pair<double, std::string>> present;
  const auto entry = [&](const std::string& code) { return std::pair{parse_number(code).value_or(INFINITY), code}; };
  for (std::size_t row = 0; row < table.rows(); ++row) present.insert(entry(code_of(table.text(row, column_))));
  present.erase(entry(""));
  if (groups.empty()) {
    if (present.empty() || present.size() > 1000) {
      throw InputError("{}: {} has {} different codes, but it needs from 1 to 1000", table.path().string(), name,
                       present.size());
    }
    for (const auto& [number, code] : present) groups.push_back({code});
  }
  for (int group = 0; group < std::ssize(groups); ++group) {
    for (const std::string& code : groups[group]) {
      if (!groups_.emplace(code_of(code), group).second)
        throw InputError("the job lists the code '{}' of {} twice", code, name);
      if (!present.contains(entry(code_of(code))))
        monitor.warn(fmt::format("{}: no row has the code '{}' in {}", table.path().string(), code, name));
    }
  }
}

std::string CodeColumn::code_of(const std::string& text) const {
  const std::optional<double> number = table_.parse(text);
  if (number == -999) return "";
  // A rock named 1E5 is no number.
  return number && text.find_first_of("eE") == std::string::npos ? fmt::format("{}", *number) : text;
}

int CodeColumn::read(std::size_t row) const {
  const std::string code = code_of(table_.text(row, column_));
  if (code.empty()) return geo::unlogged;
  const auto found = groups_.find(code);
  return found == groups_.end() ? -1 : found->second;
}

}  // namespace fieldwalk::io
