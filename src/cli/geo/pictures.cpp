#include "cli/geo/pictures.h"

#include "base/statistics.h"
#include "report/html.h"

namespace fieldwalk::cli {
namespace {

report::Scale scale_of(Index count, const std::function<double(Index)>& value) {
  std::vector<double> values;
  for (Index i = 0; i < count; i += count / 100'000 + 1) {
    if (isfinite(value(i))) values.push_back(value(i));
  }
  return {percentile(values, 1), percentile(values, 99)};
}

/// The row and the level that hold the most blocks, the nearest to the middle if several do.
Int3 fullest_layers(const geo::BlockModel& model) {
  const Int3 count = model.grid.count;
  Int3 fullest{};
  for (const int axis : {1, 2}) {
    const int layers = component(count, axis);
    std::vector<double> blocks(layers);
    for (int layer = 0; layer < layers; ++layer) blocks[layer] = -fabs(layer + 0.5 - layers / 2.0) / layers;
    for (const int cell : model.cells) {
      const Int3 place = geo::unravel(cell, count);
      ++blocks[component(place, axis)];
    }
    component(fullest, axis) = static_cast<int>(std::ranges::max_element(blocks) - blocks.begin());
  }
  return fullest;
}

report::Picture sample_plan(const geo::Samples& samples, const report::Scale& scale) {
  constexpr int dots = 120;
  const Box box = Box::around(samples.positions);
  const double dot = max(max(box.sides().x, box.sides().y), 1e-9) / (dots - 1);
  const Vec3d size = box.sides() / dot + 1.0;
  std::vector<double> sums(Index{dots} * dots);
  std::vector<double> counts(sums.size());
  const auto dot_at = [](Vec3d place) { return static_cast<int>(place.y) * dots + static_cast<int>(place.x); };
  for (Index i = 0; i < samples.size(); ++i) {
    const int at = dot_at((samples.positions[i] - box.low) / dot);
    sums[at] += samples.values[i];
    ++counts[at];
  }
  return report::paint(size.x / size.y, [&](double right, double up) {
    const int at = dot_at(size * vec3d(right, up, 0));
    return scale(sums[at] / counts[at]);
  });
}

}  // namespace

void add_samples(report::Page& page, const geo::Samples& samples, const std::vector<double>& weights,
                 const std::string& name) {
  const report::Scale scale = scale_of(samples.size(), [&](Index i) { return samples.values[i]; });
  page.heading("Samples");
  page.figure(sample_plan(samples, scale), fmt::format("Mean {} of the samples in plan, with north at the top", name),
              scale);
  report::Chart chart{
      name, "% at or below", report::round_steps(scale.low, scale.high, 50), {{"equal weights"}, {"declustered"}}};
  for (const double limit : chart.x) {
    double count = 0;
    double weight = 0;
    for (Index i = 0; i < samples.size(); ++i) {
      count += samples.values[i] <= limit ? 1 : 0;
      weight += samples.values[i] <= limit ? weights[i] : 0;
    }
    chart.series[0].y.push_back(100 * count / static_cast<double>(samples.size()));
    chart.series[1].y.push_back(100 * weight / static_cast<double>(samples.size()));
  }
  page.figure(chart, "The samples' distribution");
}

void add_sections(report::Page& page, const geo::BlockModel& model, const std::string& name,
                  const std::function<double(Index)>& value) {
  const geo::BlockGrid& grid = model.grid;
  const report::Scale scale = scale_of(model.size(), value);
  const auto colour_of = [&](Int3 place) {
    const int cell = (place.z * grid.count.y + place.y) * grid.count.x + place.x;
    const auto block = std::ranges::lower_bound(model.cells, cell);
    return scale(block != model.cells.end() && *block == cell ? value(block - model.cells.begin()) : NAN);
  };
  const Int3 fullest = fullest_layers(model);
  const Vec3d through = geo::node_position(grid.centres(), fullest);
  const Vec3d sides = grid.cell * to_vec3d(grid.count);
  const auto along = [](double share, int count) { return static_cast<int>(share * count); };
  page.figure(report::paint(sides.x / sides.y,
                            [&](double right, double up) {
                              return colour_of({along(right, grid.count.x), along(up, grid.count.y), fullest.z});
                            }),
              fmt::format("{}: plan at z = {:g}, with north at the top", name, through.z), scale);
  if (grid.count.z == 1) return;
  const double stretch = max(1.0, floor(sides.x / sides.z / 2));
  page.figure(report::paint(sides.x / sides.z / stretch,
                            [&](double right, double up) {
                              return colour_of({along(right, grid.count.x), fullest.y, along(up, grid.count.z)});
                            }),
              fmt::format("{}: section at y = {:.7g}, looking north{}", name, through.y,
                          stretch > 1 ? fmt::format(", {:g} times as tall", stretch) : ""),
              scale);
}

void add_grade_tonnage(report::Page& page, const geo::GradeTonnage& curve, bool has_band) {
  const bool has_tonnes = isfinite(curve.at(0).tonnes);
  using Quantity = std::pair<std::string, double geo::Ore::*>;
  std::vector<Quantity> quantities{
      has_tonnes ? Quantity{"tonnes", &geo::Ore::tonnes} : Quantity{"blocks", &geo::Ore::blocks},
      {"grade", &geo::Ore::grade}};
  if (has_tonnes) quantities.emplace_back("metal, in tonnes", &geo::Ore::metal);

  page.heading("Grade and tonnage");
  if (!has_tonnes) page.paragraph("Give the job a [reserves] section to get tonnes and metal.");
  std::vector<std::string> header{"cutoff"};
  report::Page::Rows rows;
  for (const double cutoff : curve.cutoffs()) rows.push_back({report::readable(cutoff)});
  for (const auto& [name, quantity] : quantities) {
    report::Series series{has_band ? "P50, and P10 to P90" : ""};
    for (Index i = 0; i < std::ssize(rows); ++i) {
      const geo::GradeTonnage::Spread spread = curve.spread(i, quantity);
      series.y.push_back(spread.p50);
      series.low.push_back(spread.p10);
      series.high.push_back(spread.p90);
      const std::string band = fmt::format(" ({} to {})", report::readable(spread.p10), report::readable(spread.p90));
      rows[i].push_back(report::readable(spread.p50) + (has_band && isfinite(spread.p50) ? band : ""));
    }
    header.push_back(name + (has_band ? ": P50 (P10 to P90)" : ""));
    page.figure({"cutoff", name, curve.cutoffs(), {series}}, "At or above each cutoff: " + name);
  }
  page.table(header, rows);
}

}  // namespace fieldwalk::cli
