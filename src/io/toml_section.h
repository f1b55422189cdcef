#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "io/file.h"

namespace toml::inline v3 {
class node;
class table;
}  // namespace toml::inline v3

namespace fieldwalk::io {

/// A TOML file, or a text with the name that messages give it.
struct TomlSource {
  TomlSource(Path path, std::optional<std::string> text = {}) : path(std::move(path)), text(std::move(text)) {}
  Path path;
  std::optional<std::string> text;
};

/// A table of a TOML file. Its errors name the file, the line and the key.
class TomlSection {
 public:
  using Keys = std::vector<std::string>;

  /// The top of a file. Here and below, a key outside `keys` is an error that suggests the nearest of them.
  TomlSection(const TomlSource& source, const Keys& keys);

  /// An absent table is like an empty one.
  TomlSection section(const std::string& key, const Keys& keys) const;
  std::vector<TomlSection> sections(const std::string& key, const Keys& keys) const;

  /// The tables in a table, whatever their names, in the order of the file.
  std::vector<std::pair<std::string, TomlSection>> named_sections(const std::string& key, const Keys& keys) const;

  bool exists() const { return table_ != nullptr; }
  bool has(const std::string& key) const { return find(key) != nullptr; }

  bool has_text(const std::string& key) const;
  bool has_flag(const std::string& key) const;

  std::optional<double> number(const std::string& key) const;
  std::optional<std::int64_t> integer(const std::string& key, std::int64_t least, std::int64_t most) const;
  std::optional<bool> flag(const std::string& key) const;
  std::optional<std::string> text(const std::string& key) const;
  std::optional<std::string> choice(const std::string& key, const Keys& choices) const;

  /// A single number counts as a list of one.
  std::optional<std::vector<double>> numbers(const std::string& key) const;

  /// A list of texts. Numbers in it are written out.
  std::optional<std::vector<std::string>> texts(const std::string& key) const;

  /// Relative to the TOML file.
  std::optional<Path> path(const std::string& key) const;

  /// Throws "file, line: key problem".
  [[noreturn]] void refuse(const std::string& key, std::string_view problem) const;

  void require(bool holds, const std::string& key, std::string_view problem) const {
    if (!holds) refuse(key, problem);
  }

  double positive(const std::string& key) const;
  std::optional<double> not_negative(const std::string& key) const;

  std::string needed_choice(const std::string& key, const Keys& choices) const {
    const std::optional<std::string> value = choice(key, choices);
    if (!value) refuse(key, "is missing");
    return *value;
  }

  template <class T>
  T needed(std::optional<T> (TomlSection::*get)(const std::string&) const, const std::string& key) const {
    const std::optional<T> value = (this->*get)(key);
    if (!value) refuse(key, "is missing");
    return *value;
  }

 private:
  const toml::node* find(const std::string& key) const;
  TomlSection child(const std::string& key, const toml::node* node, const Keys& keys) const;
  void check_keys(const Keys& keys) const;

  Path file_;
  bool is_file_;
  std::shared_ptr<const toml::table> root_;
  const toml::table* table_ = nullptr;
  std::string prefix_;
};

/// A TOML string, which can be a key too.
std::string toml_quoted(const std::string& text);

}  // namespace fieldwalk::io
