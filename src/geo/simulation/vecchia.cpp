#include "geo/simulation/vecchia.h"

#include <numeric>

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "geo/data/coarse_to_fine.h"
#include "geo/domain/tiling.h"
#include "geo/simulation/vecchia.kernel.h"

namespace fieldwalk::geo {
namespace {

/// Each row has the same room for its earlier neighbours. What it does not need is the row itself, without weight.
struct Regressions {
  Buffer<int> columns;
  Buffer<float> weights, deviations;
};

Regressions regress(Device& device, Monitor& monitor, const std::vector<Vec3d>& points, const Buffer<int>& order,
                    const Variogram& variogram, int neighbours) {
  const Index count = order.size();
  Regressions found{{device, count * neighbours}, {device, count * neighbours}, {device, count}};
  Monitor unrecorded;  // The caller times all this as its own stage.
  const KrigingSystem system(device, unrecorded, variogram);
  const Buffer<Vec3d> ordered = gather(upload(device, points), order);
  for (const Range stage : doubling_stages(0, count, max(256, neighbours))) {
    const Neighbourhood neighbourhood(unrecorded, ordered.front(stage.end()), {}, {.max_samples = neighbours},
                                      variogram);
    const Buffer<int> places = neighbourhood.order_from(stage.first);
    const Index tile = max<Index>(1, tile_bytes(device) / neighbourhood.bytes_per_target());
    for (Index done = 0; done < stage.count; done += tile) {
      const Buffer<int> selves = slice(places, done, min(tile, stage.count - done));
      const Neighbours earlier = neighbourhood.around_own(selves, omit_later);
      const Kriged kriged = system.simple_weights(earlier);
      launch(device, store_regressions, selves.size(), earlier.nearest.k, neighbours, order, selves,
             earlier.nearest.indices, kriged.weights, kriged.variances, found.columns, found.weights, found.deviations);
      monitor.progress("kriging weights",
                       static_cast<double>(stage.first + done + selves.size()) / static_cast<double>(count));
    }
  }
  return found;
}

struct HostRows {
  std::vector<int> starts;
  HostArray<int> columns;
  HostArray<float> weights;
};

HostRows transposed(const HostArray<int>& columns, const HostArray<float>& weights, Index rows, Index each) {
  HostRows turned{std::vector<int>(rows + 1)};
  for (std::size_t at = 0; at < columns.size(); ++at) turned.starts[columns[at] + 1] += weights[at] != 0 ? 1 : 0;
  std::partial_sum(turned.starts.begin(), turned.starts.end(), turned.starts.begin());
  turned.columns.resize(turned.starts.back());
  turned.weights.resize(turned.starts.back());
  std::vector<int> next = turned.starts;
  for (int row = 0; row < rows; ++row) {
    for (Index at = row * each; at < (row + 1) * each; ++at) {
      if (weights[at] == 0) continue;
      const int place = next[columns[at]]++;
      turned.columns[place] = row;
      turned.weights[place] = weights[at];
    }
  }
  return turned;
}

}  // namespace

VecchiaCovariance::VecchiaCovariance(Device& device, Monitor& monitor, const std::vector<Vec3d>& samples,
                                     const std::vector<Vec3d>& others, const Variogram& variogram, int neighbours) {
  std::vector<Vec3d> points = samples;
  points.insert(points.end(), others.begin(), others.end());
  const Index count = std::ssize(points);
  const std::vector<int> order = coarse_to_fine(points, variogram.anisotropy().to_unit_ball());
  Regressions found = regress(device, monitor, points, upload(device, order), variogram, neighbours);
  weights_ = {sequence(device, count + 1, neighbours), std::move(found.columns), std::move(found.weights)};
  deviations_ = std::move(found.deviations);
  const HostArray<int> columns = weights_.columns.download();
  const HostRows turned = transposed(columns, weights_.weights.download(), count, neighbours);
  transposed_ = {upload(device, turned.starts), upload(device, turned.columns), upload(device, turned.weights)};

  std::vector<int> levels(count, -1);
  for (const int row : order) {
    int highest = -1;
    for (const int column : std::span(columns).subspan(Index{row} * neighbours, neighbours))
      highest = max(highest, levels[column]);
    levels[row] = highest + 1;
  }
  level_starts_.resize(std::ranges::max(levels) + 2);
  for (const int level : levels) ++level_starts_[level + 1];
  std::partial_sum(level_starts_.begin(), level_starts_.end(), level_starts_.begin());
  std::vector<int> next = level_starts_;
  std::vector<int> by_level(count);
  for (int row = 0; row < count; ++row) by_level[next[levels[row]]++] = row;
  by_level_ = upload(device, by_level);
}

void VecchiaCovariance::substitute(const Rows& rows, bool is_forward, int power, Buffer<Vec4>& vectors) const {
  const auto quads = static_cast<int>(vectors.size() / size());
  const Index levels = std::ssize(level_starts_) - 1;
  for (Index i = 0; i < levels; ++i) {
    const Index level = is_forward ? i : levels - 1 - i;
    launch(vectors.device(), substitute_level, level_starts_[level + 1] - level_starts_[level], level_starts_[level],
           quads, power, by_level_, rows.starts, rows.columns, rows.weights, deviations_, vectors);
  }
}

void VecchiaCovariance::colour(Buffer<Vec4>& vectors) const { substitute(weights_, true, 1, vectors); }

void VecchiaCovariance::multiply(Buffer<Vec4>& vectors) const {
  substitute(transposed_, false, 0, vectors);
  substitute(weights_, true, 2, vectors);
}

Buffer<Vec4> VecchiaCovariance::solve(const Buffer<Vec4>& vectors) const {
  Device& device = vectors.device();
  const auto quads = static_cast<int>(vectors.size() / size());
  Buffer<Vec4> errors(device, vectors.size());
  Buffer<Vec4> solution(device, vectors.size());
  launch(device, subtract_weighted, size(), quads, weights_.starts, weights_.columns, weights_.weights, deviations_,
         vectors, errors);
  launch(device, subtract_weighted, size(), quads, transposed_.starts, transposed_.columns, transposed_.weights,
         Buffer<float>(), errors, solution);
  return solution;
}

}  // namespace fieldwalk::geo
