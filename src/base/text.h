// Splitting and parsing text, and wording messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fieldwalk {

std::string lower_case(std::string_view text);

/// A key as words: "block_size" becomes "block size".
std::string spaced(std::string key);

std::string_view trim(std::string_view text);

/// Takes the first line off the text. Any of the three kinds of line end will do.
std::string_view take_line(std::string_view& text);

/// The words between runs of the separators.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = " \t\r");

/// The finite number that the whole text spells, in any locale.
std::optional<double> parse_number(std::string_view text);

/// The fewest letters to add, remove or replace (Levenshtein's distance).
std::size_t edit_distance(std::string_view from, std::string_view to);

/// The candidate that the fewest edits turn `word` into, to suggest after a typing mistake.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// Enough of a text for a message, on one line.
std::string excerpt(std::string_view text);

/// "1 hole", or "2 holes".
std::string counted(std::int64_t count, std::string_view noun);

/// "a, b, c and 7 more".
std::string list_some(const std::vector<std::string>& items, std::size_t max_items = 5);

}  // namespace fieldwalk
