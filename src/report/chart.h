#pragma once

#include <string>
#include <vector>

namespace fieldwalk::report {

/// A line, with a band around it if `low` and `high` are given. Points that are NaN are left out.
struct Series {
  std::string name;
  std::vector<double> y, low, high;
};

struct Chart {
  std::string x_label, y_label;
  std::vector<double> x;
  std::vector<Series> series;
};

std::string to_svg(const Chart& chart);

/// About `count` round numbers at equal steps, from at most `low` to at least `high`.
std::vector<double> round_steps(double low, double high, int count);

}  // namespace fieldwalk::report
