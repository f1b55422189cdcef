#include "sph/report/maps.h"

#include "report/legend.h"

namespace fieldwalk::sph {

MapScale scale_for(const std::vector<DensityMap>& maps, bool is_density,
                   const std::optional<std::array<double, 2>>& range) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const DensityMap& map : maps) {
    for (const float value : map.values) {
      if (!isfinite(value)) continue;
      low = min(low, value * map.unit);
      high = max(high, value * map.unit);
    }
  }
  if (range) std::tie(low, high) = std::tuple_cat(*range);
  if (range && low > 0) return {{std::log10(low), std::log10(high)}, true};
  if (!is_density && !(low > 0 && high > 10 * low))
    return {low < high ? report::Scale{low, high} : report::Scale{min(low, 0.0), max(high, 0.0) + (high == 0 ? 1 : 0)},
            false};
  const double top = high > 0 ? std::log10(high) : 0;
  return {{clamp(std::log10(low), top - 4, top - 0.01), top}, true};
}

report::Picture paint_map(const DensityMap& map, MapScale scale) {
  report::Picture picture{map.columns, map.rows, std::vector<Byte>(3 * map.values.size())};
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.columns; ++column) {
      const double value = map.values[Index{row} * map.columns + column] * map.unit;
      fill(picture, map.rows - 1 - row, column, 1, 1, scale.colours(scale.is_logarithmic ? std::log10(value) : value));
    }
  }
  // The dark rim shows a sink on the brightest gas.
  const double radius = max(2.0, max(map.columns, map.rows) / 240.0);
  for (const auto& [right, up] : map.marks) {
    draw_dot(picture, right, up, radius + 1.5, {0, 0, 0});
    draw_dot(picture, right, up, radius, {1, 1, 1});
  }
  return picture;
}

report::Picture paint_frame(const DensityMap& map, const View& view, MapScale scale, std::string_view quantity) {
  std::vector<std::string> ticks;
  for (const double fraction : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double value = std::lerp(scale.colours.low, scale.colours.high, fraction);
    ticks.push_back(fmt::format("{:.3g}", scale.is_logarithmic ? std::pow(10, value) : value));
  }
  return with_colour_bar(paint_map(map, scale), ticks,
                         fmt::format("{}, t = {:.4g}, width {:.3g}", quantity, map.time, view.width));
}

}  // namespace fieldwalk::sph
