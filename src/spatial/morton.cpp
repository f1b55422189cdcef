#include "spatial/morton.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "spatial/morton.kernel.h"

namespace fieldwalk {
namespace {

Buffer<Uint64> keys_in(const Box& box, const Buffer<Vec3d>& points) {
  Buffer<Uint64> keys(points.device(), points.size());
  launch(points.device(), morton_keys, points.size(), box.low, box.longest_side() > 0 ? box.longest_side() : 1, points,
         keys);
  return keys;
}

bool has_long_run(const Buffer<int>& runs, const Buffer<Uint64>& keys, int longest) {
  if (keys.size() <= longest) return false;
  auto found = Buffer<int>::zeros(keys.device(), 1);
  launch(keys.device(), find_long_run, keys.size() - longest, longest, runs, keys, found);
  return found.read(0) != 0;
}

/// The order that sorts by `keys` within each run, and leaves the runs where they are.
Buffer<int> order_within_runs(const Buffer<int>& runs, Buffer<Uint64> keys) {
  Buffer<int> order = sequence(keys.device(), keys.size());
  sort_pairs(keys, order);
  launch(keys.device(), runs_as_keys, keys.size(), order, runs, keys);
  sort_pairs(keys, order, {.end = 31});
  return order;
}

void resolve_long_runs(MortonOrder& sorted, int longest) {
  Device& device = sorted.points.device();
  const Index count = sorted.points.size();
  Buffer<int> runs;
  auto word = Buffer<Uint64>::borrow(device, sorted.keys.memory(), count);
  while (has_long_run(runs, word, longest)) {
    Buffer<int> ends(device, count);
    launch(device, mark_run_ends, count, count, runs, word, ends);
    const Buffer<int> starts = number_runs(ends);
    runs = std::move(ends);
    Buffer<Vec3d> offsets(device, count);
    launch(device, offsets_in_runs, count, longest, runs, starts, sorted.points, offsets);
    const Box cell = bounding_box(offsets);
    if (cell.longest_side() == 0) return;  // Only coincident points are left.

    word = keys_in(cell, offsets);
    const Buffer<int> order = order_within_runs(runs, word.clone());
    word = gather(word, order);
    sorted = {gather(sorted.points, order), gather(sorted.order, order), sorted.keys.clone(count)};
    launch(device, append_keys, count, sorted.keys.size() - count, word, sorted.keys);
  }
}

}  // namespace

Box bounding_box(const Buffer<Vec3d>& points) {
  if (points.size() == 0) return {};
  const Index partials = ceil_div(points.size(), points_per_partial_box);
  Buffer<double> rows(points.device(), 6 * partials);
  launch(points.device(), partial_boxes, partials, partials, points.size(), points, rows);
  const std::vector<double> minima = reduce_rows(rows, Reduction::min, 6);
  if (std::isnan(minima[0])) throw RunError("a position is not finite");
  return {{minima[0], minima[1], minima[2]}, {-minima[3], -minima[4], -minima[5]}};
}

MortonOrder sort_along_curve(const Buffer<Vec3d>& points, int longest_run, const std::optional<Box>& frame) {
  Device& device = points.device();
  const Index count = points.size();
  Buffer<int> order = sequence(device, count);
  Buffer<Uint64> keys = keys_in(frame ? *frame : bounding_box(points), points);
  sort_pairs(keys, order, {unsorted_bits, 63});
  MortonOrder sorted{{device, count}, {device, count}, {device, count}};
  auto flags = Buffer<int>::zeros(device, 2);
  launch(device, break_ties, count, count, longest_run, keys, order, points, sorted.keys, sorted.order, sorted.points,
         flags);
  const HostArray<int> raised = flags.download();
  if (raised[too_many_ties] != 0) {
    sorted = {};
    sort_pairs(keys, order);
    sorted = {gather(points, order), std::move(order), std::move(keys)};
  }
  keys = {};
  order = {};
  if (raised[too_many_ties] + raised[too_many_equal_keys] != 0) resolve_long_runs(sorted, longest_run);
  return sorted;
}

}  // namespace fieldwalk
