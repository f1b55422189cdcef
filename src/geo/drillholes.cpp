#include "geo/drillholes.h"

#include <map>

#include "base/statistics.h"

namespace fieldwalk::geo {
namespace {

Trace trace_of(const Drillhole& hole) {
  return blaming("hole " + hole.name, [&] { return Trace(hole.collar, hole.stations); });
}

/// Sums over one step of a hole. Where intervals overlap, `weight` counts each and `covered` counts the length once.
struct Step {
  double metal = 0, weight = 0, covered = 0;
};

std::map<Index, Step> steps_of(const Drillhole& hole, double length) {
  std::map<Index, Step> steps;
  double covered_to = 0;
  for (const Interval& interval : hole.intervals) {
    if (!interval.value) continue;
    if ((interval.to - interval.from) / length > 1e6) {
      throw InputError("hole {} has an interval of over a million composites; check it and composite_length",
                       hole.name);
    }
    for (auto k = static_cast<Index>(interval.from / length); static_cast<double>(k) * length < interval.to; ++k) {
      const double from = max(interval.from, static_cast<double>(k) * length);
      const double to = min(interval.to, static_cast<double>(k + 1) * length);
      if (to <= from) continue;
      Step& step = steps[k];
      step.metal += interval.value.value_or(0) * (to - from);
      step.weight += to - from;
      step.covered += max(0.0, to - max(from, covered_to));
    }
    covered_to = max(covered_to, interval.to);
  }
  return steps;
}

Drillhole with_zeros_for_unassayed(Drillhole hole) {
  std::vector<Interval> filled;
  double covered_to = 0;
  for (const Interval& interval : hole.intervals) {
    if (!interval.value) continue;
    if (interval.from > covered_to) filled.push_back({covered_to, interval.from, 0.0});
    filled.push_back(interval);
    covered_to = max(covered_to, interval.to);
  }
  if (hole.depth() > covered_to) filled.push_back({covered_to, hole.depth(), 0.0});
  hole.intervals = std::move(filled);
  return hole;
}

}  // namespace

double Drillhole::depth() const { return intervals.empty() ? 0 : std::ranges::max(intervals, {}, &Interval::to).to; }

double unassayed_length(const std::vector<Drillhole>& holes) {
  double total = 0;
  for (const Drillhole& hole : holes) {
    double covered_to = hole.intervals.empty() ? 0 : hole.intervals.front().from;
    for (const Interval& interval : hole.intervals) {
      if (interval.from > covered_to + 1e-6) total += interval.from - covered_to;
      if (!interval.value) total += interval.to - interval.from;
      covered_to = max(covered_to, interval.to);
    }
  }
  return total;
}

double median_assay_length(const std::vector<Drillhole>& holes) {
  std::vector<double> lengths;
  for (const Drillhole& hole : holes) {
    for (const Interval& interval : hole.intervals) {
      if (interval.value) lengths.push_back(interval.to - interval.from);
    }
  }
  return percentile(lengths, 50);
}

Samples composite(const std::vector<Drillhole>& holes, const Compositing& settings) {
  Samples samples;
  for (const Drillhole& hole : holes) {
    const Trace trace = trace_of(hole);
    for (const auto& [k, step] :
         steps_of(settings.unassayed == Unassayed::zero ? with_zeros_for_unassayed(hole) : hole, settings.length)) {
      if (step.covered < (settings.min_fraction - 1e-9) * settings.length) continue;
      samples.positions.push_back(trace.position((static_cast<double>(k) + 0.5) * settings.length));
      samples.values.push_back(step.metal / step.weight);
      samples.holes.push_back(hole.name);
    }
  }
  if (samples.size() == 0)
    throw InputError("no composite has enough assayed length; lower composite_length or min_fraction");
  return samples;
}

std::vector<TracePoint> trace_points(const std::vector<Drillhole>& holes) {
  std::vector<TracePoint> points;
  for (const Drillhole& hole : holes) {
    const Trace trace = trace_of(hole);
    const double end = hole.depth();
    const auto add = [&](double depth) { points.push_back({hole.name, depth, trace.position(depth)}); };
    add(0);
    for (const Station& station : hole.stations) {
      if (station.depth > 0 && station.depth < end) add(station.depth);
    }
    if (end > 0) add(end);
  }
  return points;
}

}  // namespace fieldwalk::geo
