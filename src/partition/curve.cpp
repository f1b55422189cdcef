#include "partition/curve.h"

#include <bit>

#include "base/statistics.h"
#include "compute/dialect.h"
#include "spatial/morton.kernel.h"

namespace fieldwalk {
namespace {

struct Weighted {
  Uint64 key;
  double weight;
};

/// The cube that the keys resolve. It leaves out runaways, which would put all the rest into a few cells.
Box cube_for(Ranks& ranks, std::span<const Vec3d> points, const Box& all) {
  std::vector<Vec3d> own;
  for (std::size_t i = 0; i < points.size(); i += points.size() / 32 + 1) own.push_back(points[i]);
  const HostArray<Vec3d> sample = ranks.to_all<Vec3d>(own).values;
  Box middle;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    for (const Vec3d& point : sample) places.push_back(component(point, axis));
    component(middle.low, axis) = percentile(places, 25);
    component(middle.high, axis) = percentile(places, 75);
  }
  const double margin = middle.longest_side() > 0 ? 1000 * middle.longest_side() : Box::far;
  return {max(all.low, middle.low - margin), min(all.high, middle.high + margin)};
}

/// Keys that part a rank's points into equal weights. Each rank's are staggered, in case they cover the same space.
std::vector<Weighted> quantiles(Share share, std::span<const Uint64> keys, std::span<const float> weights) {
  const std::size_t stride = (keys.size() / 50'000) | 1;
  std::vector<Weighted> sample;
  for (std::size_t i = 0; i < keys.size(); i += stride) sample.push_back({keys[i], weights[i]});
  std::ranges::sort(sample, {}, &Weighted::key);
  constexpr int count = 512;
  const double each = std::reduce(weights.begin(), weights.end(), 0.0) / count;
  double step = 0;
  for (const Weighted& point : sample) step += point.weight / count;
  std::vector<Weighted> result;
  double to_next = step * (share.rank + 0.5) / share.ranks;
  for (const Weighted& point : sample) {
    for (to_next -= point.weight; to_next < 0; to_next += step) result.push_back({point.key, each});
  }
  return result;
}

/// A cut between large cells leaves a rank fewer scraps of space.
Uint64 roundest_key(Uint64 low, Uint64 high) { return low == high ? low : high & ~(std::bit_floor(low ^ high) - 1); }

/// The first key of each rank but the first.
std::vector<Uint64> boundaries(Ranks& ranks, std::span<const Weighted> own) {
  HostArray<Weighted> all = ranks.to_first(own).values;
  std::ranges::sort(all, {}, &Weighted::key);
  double total = 0;
  for (const Weighted& part : all) total += part.weight;
  std::vector<Uint64> keys;
  double before = 0;
  for (Index i = 0; i < std::ssize(all); before += all[i++].weight) {
    const auto rank = static_cast<std::size_t>((before + all[i].weight / 2) / total * ranks.count());
    constexpr Index leeway = 3;
    keys.resize(std::clamp<std::size_t>(rank, keys.size(), ranks.count() - 1),
                roundest_key(all[max<Index>(i - leeway, 0)].key, all[min(i + leeway, std::ssize(all) - 1)].key));
  }
  std::ranges::sort(keys);
  const HostArray<Uint64> agreed = ranks.to_all<Uint64>(keys).values;
  return {agreed.begin(), agreed.end()};
}

}  // namespace

Cut cut_curve(Ranks& ranks, std::span<const Vec3d> points, std::span<const float> weights) {
  Cut cut{std::vector<int>(points.size())};
  for (const Box& box : ranks.each(Box::around(points)))
    cut.box = {min(cut.box.low, box.low), max(cut.box.high, box.high)};
  const Box& cube = cut.frame = cube_for(ranks, points, cut.box);
  const double side = cube.longest_side() > 0 ? cube.longest_side() : 1;
  HostArray<Uint64> keys(points.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i) keys[i] = morton_key((points[i] - cube.low) / side);
  const std::vector<Uint64> firsts = boundaries(ranks, quantiles(ranks.share(), keys, weights));
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i)
    cut.ranks[i] = static_cast<int>(std::ranges::upper_bound(firsts, keys[i]) - firsts.begin());
  return cut;
}

}  // namespace fieldwalk
