#pragma once

#include <optional>

#include "geo/desurvey.h"
#include "geo/samples.h"

namespace fieldwalk::geo {

struct Interval {
  double from, to;
  std::optional<double> value;

  bool operator==(const Interval&) const = default;
};

struct Drillhole {
  std::string name;
  Vec3d collar;
  std::vector<Station> stations;    ///< At least one, in order of depth.
  std::vector<Interval> intervals;  ///< In order of `from`.

  double depth() const;
};

enum class Unassayed { ignore, zero };

struct Compositing {
  double length = 0;
  double min_fraction = 0.5;
  Unassayed unassayed = Unassayed::ignore;
};

/// The length that lies between intervals, or in intervals without a value.
double unassayed_length(const std::vector<Drillhole>& holes);

double median_assay_length(const std::vector<Drillhole>& holes);

/// Cuts each hole into equal steps from its collar. A composite lies at the middle of its step.
Samples composite(const std::vector<Drillhole>& holes, const Compositing& settings);

struct TracePoint {
  std::string hole;
  double depth;
  Vec3d position;
};

/// Each hole's collar, its stations, and the end of its deepest interval.
std::vector<TracePoint> trace_points(const std::vector<Drillhole>& holes);

}  // namespace fieldwalk::geo
