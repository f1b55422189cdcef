#include "io/image/points.h"

#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace fieldwalk::io {

std::vector<Vec3d> read_points(const Path& path) {
  std::istringstream lines(read_text(path));
  std::vector<Vec3d> points;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const std::vector<std::string_view> words = split_words(std::string_view(line).substr(0, line.find('#')), " \t\r,");
    if (words.empty()) continue;
    const auto coordinate = [&](std::size_t i) {
      return words.size() == 3 ? parse_number(words[i]).value_or(NAN) : NAN;
    };
    points.push_back({coordinate(0), coordinate(1), coordinate(2)});
    if (!is_finite(points.back()))
      throw InputError("{}, line {}: a point is three numbers, x y z", path.string(), number);
  }
  if (points.empty()) throw InputError("{}: has no points", path.string());
  return points;
}

}  // namespace fieldwalk::io
