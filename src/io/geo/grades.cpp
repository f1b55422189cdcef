#include "io/geo/grades.h"

#include "base/error.h"
#include "base/text.h"

namespace fieldwalk::io {
namespace {

constexpr double huge_code = 1e31;

}  // namespace

GradeColumn::GradeColumn(const Table& table, const std::string& name, std::string below_detection, bool is_assay)
    : table_(table), column_(table.column({name})), below_detection_(std::move(below_detection)), is_assay_(is_assay) {}

std::optional<double> GradeColumn::read(std::size_t row) {
  const std::string& text = table_.text(row, column_);
  const std::optional<double> number = table_.parse(text);
  if (text.empty() || lower_case(text) == "na" || lower_case(text) == "ns" || number == -999 || number == huge_code) {
    ++missing_[text];
    return {};
  }
  if (number) return is_assay_ && *number < 0 ? below_limit(text, -*number) : number;
  const std::optional<double> limit = table_.parse(std::string(trim(std::string_view(text).substr(1))));
  if (limit && text.starts_with('<')) return below_limit(text, *limit);
  if (limit && text.starts_with('>')) {
    ++above_[text];
    return limit;
  }
  throw InputError("{}: {} is '{}', which is neither a number nor a missing code (blank, NA, NS, -999 or 1E31)",
                   table_.place(row), table_.name(column_), text);
}

std::optional<double> GradeColumn::below_limit(const std::string& code, double limit) {
  ++below_[code];
  if (below_detection_ == "missing") return {};
  if (below_detection_ == "zero") return 0;
  return below_detection_ == "half" ? limit / 2 : limit;
}

void GradeColumn::report(Monitor& monitor) const {
  const auto warn = [&](const std::map<std::string, int>& counts, const std::string& rule) {
    std::vector<std::string> codes;
    codes.reserve(counts.size());
    for (const auto& [code, count] : counts) codes.push_back(fmt::format("'{}' ({} rows)", code, count));
    if (!codes.empty())
      monitor.warn(
          fmt::format("{}: {} {}: {}", table_.path().string(), table_.name(column_), rule, list_some(codes, 12)));
  };
  warn(missing_, "is missing where it is");
  warn(below_, fmt::format("is below detection, and taken as \"{}\", where it is", below_detection_));
  warn(above_, "is above a limit, and taken as that limit, where it is");
}

double known_number(const Table& table, std::size_t row, std::size_t column) {
  const double number = table.number(row, column);
  if (number >= huge_code) throw InputError("{}: {} is missing", table.place(row), table.name(column));
  return number;
}

}  // namespace fieldwalk::io
