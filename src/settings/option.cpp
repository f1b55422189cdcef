#include "settings/option.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace fieldwalk {

Option& Option::within(double min, double max) {
  min_ = min;
  max_ = max;
  return *this;
}

Option& Option::above(double min) {
  excludes_min_ = true;
  return at_least(min);
}

Option& Option::allows_non_finite() {
  allows_non_finite_ = true;
  return *this;
}

Option& Option::one_of(std::vector<std::string> names) {
  choices = std::move(names);
  return *this;
}

Option& Option::count(int min, int max) {
  min_count = min;
  max_count = max;
  return *this;
}

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::needs(std::string other_key) {
  needed_keys.push_back(std::move(other_key));
  return *this;
}

Option& Option::excludes(std::string other_key) {
  excluded_keys.push_back(std::move(other_key));
  return *this;
}

Option& Option::alias(std::string old_key) {
  aliases.push_back(std::move(old_key));
  return *this;
}

Option& Option::negated() {
  is_negated = true;
  return *this;
}

Option& Option::or_word(std::string name, bool& is_word) {
  word = std::move(name);
  get = [&is_word, number = get](const Option& rules) { return is_word ? text_value(rules.word) : number(rules); };
  set = [&is_word, number = set](const Option& rules, const Value& value, const ValuePlace& place) {
    is_word = value.kind == Value::Kind::text;
    if (!is_word) return number(rules, value, place);
    require_setting(lower_case(value.text) == rules.word, place.path,
                    fmt::format("must be a number, without quotes, or '{}'", rules.word));
  };
  return *this;
}

Option& Option::positional() {
  is_positional = true;
  return *this;
}

Option& Option::flag(std::string name) {
  own_flag = std::move(name);
  return *this;
}

Option& Option::greedy() {
  is_greedy = true;
  return *this;
}

bool Option::to_flag(const Value& value, const KeyPath& path) const {
  require_setting(value.kind == Value::Kind::flag, path, "must be true or false");
  return (value.number != 0) != is_negated;
}

double Option::to_number(const Value& value, const KeyPath& path) const {
  require_setting(value.kind != Value::Kind::text, path, "must be a number, without quotes");
  require_setting(is_number(value) && (allows_non_finite_ || std::isfinite(value.number)), path,
                  "must be a finite number");
  const double number = value.number;
  if (!std::isfinite(min_) && !std::isfinite(max_)) return number;
  if (number <= max_ && (excludes_min_ ? number > min_ : number >= min_)) return number;
  std::string rule = fmt::format("be from {} to {}", min_, max_);
  if (excludes_min_) {
    rule = min_ == 0 ? "be positive" : fmt::format("be above {}", min_);
    if (std::isfinite(max_)) rule = fmt::format("{}, and at most {}", rule, max_);
  } else if (!std::isfinite(max_)) {
    rule = min_ == 0 ? "not be negative" : fmt::format("be at least {}", min_);
  }
  throw SettingError(path, fmt::format("{} {}, but must {}", is_list ? "has" : "is", number, rule));
}

std::int64_t Option::to_integer(const Value& value, const KeyPath& path, double min, double max) const {
  const double lowest = std::max(min, excludes_min_ ? std::floor(min_) + 1 : min_);
  const double highest = std::min(max, max_);
  const bool has_wrapped = value.integer < 0 && value.number > 0;
  const bool is_whole = value.kind == Value::Kind::integer
                            ? !has_wrapped || type == Type::unsigned_integer
                            : is_number(value) && value.number == std::floor(value.number) && value.number < 0x1p63;
  if (is_whole && value.number >= lowest && value.number <= highest)
    return value.kind == Value::Kind::integer ? value.integer : static_cast<std::int64_t>(value.number);
  const std::string found =
      is_number(value) ? fmt::format("{} {}, but ", is_list ? "has" : "is", flag_text(value)) : "";
  const std::string range = highest < 0x1p63 ? fmt::format("from {:.0f} to {:.0f}", lowest, highest)
                                             : fmt::format("of {:.0f} or more", lowest);
  throw SettingError(path, fmt::format("{}must be a whole number {}", found, range));
}

std::string Option::to_text(const Value& value, const KeyPath& path) const {
  require_setting(value.kind == Value::Kind::text, path, "must be text in quotes");
  return choices.empty() ? value.text : choices[require_choice(path, value.text, choices)];
}

std::size_t Option::to_choice(const Value& value, const KeyPath& path) const {
  return require_choice(path, to_text(value, path), choices);
}

std::vector<Value> Option::to_list(const Value& value, const KeyPath& path) const {
  const bool is_of_texts = type == Type::text || type == Type::path;
  if (value.kind != Value::Kind::list) {
    require_setting(type != Type::table, path, "must be a list of tables, as in [{ ... }]");
    require_setting(!is_of_texts, path, R"(must be a list, as in ["a", "b"])");
  }
  std::vector<Value> items = value.kind == Value::Kind::list ? value.items : std::vector{value};
  for (Value& item : items) {
    if (is_of_texts && is_number(item)) item = text_value(flag_text(item));
  }
  if (std::ssize(items) >= min_count && std::ssize(items) <= max_count) return items;
  std::string wanted = fmt::format("from {} to {}", min_count, max_count);
  if (max_count == min_count) wanted = std::to_string(min_count);
  if (max_count == Option().max_count) wanted = fmt::format("at least {}", min_count);
  throw SettingError(path, fmt::format("has {}, but must have {}", counted(std::ssize(items), "value"), wanted));
}

std::size_t require_choice(const KeyPath& path, const std::string& value, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(trim(value)), lower_case);
  if (found == choices.end())
    throw SettingError(path, fmt::format("is '{}', but must be one of: {}", excerpt(value), list_some(choices, 20)));
  return found - choices.begin();
}

}  // namespace fieldwalk
