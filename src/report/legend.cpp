#include "report/legend.h"

#include <algorithm>
#include <map>

namespace fieldwalk::report {
namespace {

constexpr int letter_pitch = 6;

/// Rows of five dots, from the top down.
const std::map<char, std::string_view> letters{
    {'0', ".###. #...# #...# #...# #...# #...# .###."},       {'1', "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###."},
    {'2', ".###. #...# ....# ...#. ..#.. .#... #####"},       {'3', "####. ....# ....# .###. ....# ....# ####."},
    {'4', "...#. ..##. .#.#. #..#. ##### ...#. ...#."},       {'5', "##### #.... ####. ....# ....# #...# .###."},
    {'6', ".###. #.... #.... ####. #...# #...# .###."},       {'7', "##### ....# ...#. ..#.. ..#.. ..#.. ..#.."},
    {'8', ".###. #...# #...# .###. #...# #...# .###."},       {'9', ".###. #...# #...# .#### ....# ....# .###."},
    {'+', "..... ..#.. ..#.. ##### ..#.. ..#.. ....."},       {'-', "..... ..... ..... .###. ..... ..... ....."},
    {'.', "..... ..... ..... ..... ..... ..... ..#.."},       {',', "..... ..... ..... ..... ..... ..... ..#.. .#..."},
    {'=', "..... ..... ##### ..... ##### ..... ....."},       {'c', "..... ..... .#### #.... #.... #.... .####"},
    {'d', "....# ....# .#### #...# #...# #...# .####"},       {'e', "..... ..... .###. #...# ##### #.... .####"},
    {'h', "#.... #.... ####. #...# #...# #...# #...#"},       {'i', "..#.. ..... .##.. ..#.. ..#.. ..#.. .###."},
    {'l', ".##.. ..#.. ..#.. ..#.. ..#.. ..#.. .###."},       {'m', "..... ..... ####. #.#.# #.#.# #.#.# #.#.#"},
    {'n', "..... ..... ####. #...# #...# #...# #...#"},       {'o', "..... ..... .###. #...# #...# #...# .###."},
    {'s', "..... ..... .#### #.... .###. ....# ####."},       {'t', ".#... .#... ####. .#... .#... .#... ..###"},
    {'u', "..... ..... #...# #...# #...# #...# .####"},       {'w', "..... ..... #...# #...# #.#.# #.#.# .#.#."},
    {'y', "..... ..... #...# #...# #...# .#### ....# .###."},
};

void write(Picture& picture, std::string_view text, int top, int left, int dot) {
  for (const char letter : text) {
    const std::string_view dots = letters.contains(letter) ? letters.at(letter) : "";
    for (int i = 0; i < std::ssize(dots); ++i) {
      if (dots[i] == '#')
        fill(picture, top + i / letter_pitch * dot, left + i % letter_pitch * dot, dot, dot, {0, 0, 0});
    }
    left += letter_pitch * dot;
  }
}

}  // namespace

Picture with_colour_bar(const Picture& picture, const std::vector<std::string>& ticks, std::string_view caption) {
  const int width = max(picture.width, 300);
  const int dot = max(1, width / 300);
  Picture whole{width, picture.height + 38 * dot};
  whole.pixels.assign(Index{3} * whole.width * whole.height, 255);
  for (Index row = 0; row < picture.height; ++row) {
    std::copy_n(&picture.pixels[3 * row * picture.width], 3 * picture.width,
                &whole.pixels[3 * (row * width + (width - picture.width) / 2)]);
  }
  const int margin = 4 * dot;
  const int length = width - 2 * margin;
  const int top = picture.height + margin;
  for (int column = 0; column < length; ++column)
    fill(whole, top, margin + column, 8 * dot, 1, ramp(column / (length - 1.0)));
  const auto write_around = [&](std::string_view text, int row, int middle) {
    const int span = static_cast<int>(text.size()) * letter_pitch * dot;
    write(whole, text, row, max(margin, min(middle - span / 2, width - margin - span)), dot);
  };
  for (int i = 0; i < std::ssize(ticks); ++i) {
    const int column = margin + (length - dot) * i / max(1, static_cast<int>(ticks.size()) - 1);
    fill(whole, top + 8 * dot, column, 2 * dot, dot, {0, 0, 0});
    write_around(ticks[i], top + 12 * dot, column);
  }
  write_around(caption, top + 23 * dot, width / 2);
  return whole;
}

}  // namespace fieldwalk::report
