#include "io/geo/drillhole_tables.h"

#include <set>

#include "base/text.h"
#include "io/geo/coordinates.h"
#include "io/geo/grades.h"

namespace fieldwalk::io {
namespace {

const std::vector<std::string> hole_names{"bhid", "holeid", "hole_id", "hole id", "hole", "dhid", "drillhole", "id"};

class HoleReader {
 public:
  explicit HoleReader(Monitor& monitor) : monitor_(monitor) {}

  void read_collars(const Table& table) {
    const std::size_t name = table.column(hole_names);
    const std::array axes{table.column(x_names), table.column(y_names), table.column(z_names)};
    std::set<std::array<double, 3>> places;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Vec3d collar{known_number(table, row, axes[0]), known_number(table, row, axes[1]),
                         known_number(table, row, axes[2])};
      const auto [known, is_new] = numbers_.emplace(table.text(row, name), holes_.size());
      if (is_new) {
        holes_.push_back({known->first, collar});
        if (!places.insert({collar.x, collar.y, collar.z}).second)
          note("share a collar with an earlier hole", holes_.back());
      } else if (holes_[known->second].collar == collar) {
        note("have a repeated collar row, which counts once", holes_[known->second]);
      } else {
        throw InputError("{}: hole {} has a second, different collar", table.place(row), known->first);
      }
    }
  }

  void read_surveys(const Table& table, std::optional<std::string>& dip_down) {
    const std::size_t name = table.column(hole_names);
    const std::size_t depth = table.column({"at", "depth", "distance", "dist", "md"});
    const std::size_t azimuth = table.column({"az", "azimuth", "brg", "bearing", "azi", "azm"});
    const std::size_t dip = table.column({"dip", "inclination", "incl"});
    if (!dip_down) dip_down = infer_dip_down(table, dip);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const double upwards = table.number(row, dip) * (dip_down == "positive" ? -1 : 1);
      if (fabs(upwards) > 90) throw InputError("{}: a dip must be from -90 to 90", table.place(row));
      if (fabs(table.number(row, azimuth)) > 360)
        throw InputError("{}: an azimuth must be from -360 to 360", table.place(row));
      if (table.number(row, depth) < 0) throw InputError("{}: a depth must not be negative", table.place(row));
      geo::Drillhole& hole = hole_of(table, row, name);
      hole.stations.push_back({table.number(row, depth), geo::direction_of(table.number(row, azimuth), upwards)});
      if (upwards > 0) note("point upwards", hole);
    }
  }

  void read_assays(const Table& table, const DrillholeTables& settings) {
    const std::size_t name = table.column(hole_names);
    const std::size_t from = table.column({"from", "depth_from", "from_m", "mfrom", "from_ft"});
    const std::size_t to = table.column({"to", "depth_to", "to_m", "mto", "to_ft"});
    GradeColumn grades(table, settings.value, settings.below_detection, true);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const geo::Interval interval{known_number(table, row, from), known_number(table, row, to), grades.read(row)};
      if (interval.from < 0 || interval.to < interval.from) {
        throw InputError("{}: the interval from {} to {} does not run down the hole", table.place(row), interval.from,
                         interval.to);
      }
      geo::Drillhole& hole = hole_of(table, row, name);
      if (interval.to == interval.from) {
        note("have an interval of no length, which has no weight", hole);
      } else {
        hole.intervals.push_back(interval);
      }
    }
    grades.report(monitor_);
  }

  std::vector<geo::Drillhole> finish(const Path& survey) {
    for (geo::Drillhole& hole : holes_) {
      tidy_intervals(hole);
      blaming(survey.string(), [&] { tidy_stations(hole); });
    }
    for (const auto& [what, names] : notes_)
      monitor_.warn(fmt::format("{} holes {}: {}", names.size(), what, list_some({names.begin(), names.end()})));
    return std::move(holes_);
  }

 private:
  void note(const std::string& what, const geo::Drillhole& hole) { notes_[what].insert(hole.name); }

  geo::Drillhole& hole_of(const Table& table, std::size_t row, std::size_t column) {
    const auto known = numbers_.find(table.text(row, column));
    if (known == numbers_.end())
      throw InputError("{}: hole {} has no collar", table.place(row), table.text(row, column));
    return holes_[known->second];
  }

  std::string infer_dip_down(const Table& table, std::size_t dip) {
    double positive = 0;
    double negative = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      positive += table.number(row, dip) > 0 ? 1 : 0;
      negative += table.number(row, dip) < 0 ? 1 : 0;
    }
    if (min(positive, negative) > 0.1 * (positive + negative)) {
      throw InputError("{}: {} dips are positive and {} negative; say which is down with dip_down",
                       table.path().string(), positive, negative);
    }
    std::string sign = positive >= negative ? "positive" : "negative";
    monitor_.warn(fmt::format("{}: nearly all dips are {}, so that is taken as down; set dip_down if it is not",
                              table.path().string(), sign));
    return sign;
  }

  void tidy_intervals(geo::Drillhole& hole) {
    std::vector<geo::Interval>& intervals = hole.intervals;
    std::ranges::sort(intervals, {},
                      [](const geo::Interval& each) { return std::tuple{each.from, each.to, each.value}; });
    const auto repeats = std::ranges::unique(intervals);
    if (!repeats.empty()) note("have a repeated assay row, which counts once", hole);
    intervals.erase(repeats.begin(), repeats.end());
    if (intervals.empty()) note("have no assays", hole);
    double end = intervals.empty() ? 0 : intervals.front().from;
    for (const geo::Interval& interval : intervals) {
      if (interval.from < end - 1e-6) note("have overlapping intervals, which are averaged by length", hole);
      if (interval.from > end + 1e-6) note("have gaps between their intervals", hole);
      end = max(end, interval.to);
    }
  }

  void tidy_stations(geo::Drillhole& hole) {
    std::vector<geo::Station>& stations = hole.stations;
    std::ranges::stable_sort(stations, {}, &geo::Station::depth);
    if (stations.empty()) {
      note("have no survey, and are taken as vertical", hole);
      stations.push_back({0, {0, 0, -1}});
    }
    if (stations.front().depth > 0) note("have no survey at depth 0, and are taken as straight above the first", hole);
    if (!hole.intervals.empty() && stations.back().depth > 2 * hole.depth())
      note("have a survey depth far past their last interval", hole);
    for (std::size_t i = 1; i < stations.size(); ++i) {
      if (stations[i].depth > stations[i - 1].depth) continue;
      if (length(stations[i].direction - stations[i - 1].direction) > 1e-9) {
        throw InputError("hole {} has two different surveys at depth {}", hole.name, stations[i].depth);
      }
      note("have a repeated survey row, which counts once", hole);
    }
  }

  Monitor& monitor_;
  std::vector<geo::Drillhole> holes_;
  std::map<std::string, std::size_t> numbers_;
  std::map<std::string, std::set<std::string>> notes_;
};

}  // namespace

std::vector<geo::Drillhole> read_drillholes(DrillholeTables& settings, Monitor& monitor) {
  HoleReader reader(monitor);
  reader.read_collars(Table(settings.collar));
  reader.read_surveys(Table(settings.survey), settings.dip_down);
  reader.read_assays(Table(settings.assay), settings);
  return reader.finish(settings.survey);
}

}  // namespace fieldwalk::io
