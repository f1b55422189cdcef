#include "geo/data/volume_of_influence.h"

#include <Eigen/Eigenvalues>

#include "base/box.h"
#include "base/statistics.h"
#include "geo/data/orientation.h"
#include "spatial/search.h"

namespace fieldwalk::geo {
namespace {

/// The rows are the points' principal axes.
Matrix3 principal_axes(const std::vector<Vec3d>& points) {
  const Vec3d centre = std::accumulate(points.begin(), points.end(), Vec3d{}) / static_cast<double>(points.size());
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  for (const Vec3d& point : points) {
    const Eigen::Vector3d offset{point.x - centre.x, point.y - centre.y, point.z - centre.z};
    moments += offset * offset.transpose();
  }
  const Eigen::Matrix3d axes = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(moments).eigenvectors();
  const auto axis = [&](int i) { return vec3d(axes(0, i), axes(1, i), axes(2, i)); };
  return {axis(0), axis(1), axis(2)};
}

/// A box around some points, along any three perpendicular axes.
struct OrientedBox {
  OrientedBox(const std::vector<Vec3d>& points, const Matrix3& own_axes) : axes(own_axes) {
    for (const Vec3d& point : points) box.include(multiply(axes, point));
  }

  /// A side that is only rounding stays flat.
  Vec3d sides(double margin) const {
    Vec3d padded = box.sides();
    for (int axis = 0; axis < 3; ++axis) {
      double& side = component(padded, axis);
      side = side > 1e-6 * box.longest_side() ? side + 2 * margin : 0;
    }
    return padded;
  }

  bool holds(Vec3d point, double margin) const {
    const Vec3d beyond = fabs(multiply(axes, point) - box.centre()) - box.sides() / 2.0;
    return largest_component(beyond) <= margin + 1e-6 * box.longest_side();
  }

  Matrix3 axes;
  Box box;
};

/// Stands in for the convex hull: the space that several boxes around the points share.
class Hull {
 public:
  explicit Hull(const std::vector<Vec3d>& points) : boxes_{{points, principal_axes(points)}} {
    for (int azimuth = 0; azimuth < 90; azimuth += 5) boxes_.emplace_back(points, axes_of(vec3d(azimuth, 0, 0)));
    const auto size = [](const OrientedBox& each) {
      const Vec3d sides = each.box.sides() + 1e-6 * each.box.longest_side();
      return sides.x * sides.y * sides.z;
    };
    std::swap(boxes_.front(), *std::ranges::min_element(boxes_, {}, size));
  }

  /// Those of `count` points, spread over the smallest box, that lie within a margin of the hull.
  std::vector<Vec3d> probes(Index count, double margin) const {
    const OrientedBox& smallest = boxes_.front();
    const Matrix3 to_world = transpose(smallest.axes);
    const Vec3d sides = smallest.sides(margin);
    // Steps of the powers of the root of x^4 = x + 1 fall in with no drilling pattern.
    constexpr Vec3d step{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    std::vector<Vec3d> inside;
    for (Index i = 0; i < count; ++i) {
      const Vec3d turns = step * static_cast<double>(i);
      const Vec3d offset = turns - vec3d(floor(turns.x + 0.5), floor(turns.y + 0.5), floor(turns.z + 0.5));
      const Vec3d point = multiply(to_world, smallest.box.centre() + offset * sides);
      if (std::ranges::all_of(boxes_, [&](const OrientedBox& each) { return each.holds(point, margin); }))
        inside.push_back(point);
    }
    return inside;
  }

  /// Of the box that `probes` spreads its points over.
  double volume(double margin) const {
    const Vec3d sides = boxes_.front().sides(margin);
    const auto or_one = [](double side) { return side > 0 ? side : 1; };
    return or_one(sides.x) * or_one(sides.y) * or_one(sides.z);
  }

 private:
  std::vector<OrientedBox> boxes_;
};

/// The step to a sample from the one before it, if it ends a string of them, as at the foot of a hole. Otherwise 0.
/// `steps` lead to it from its neighbours, nearest first.
Vec3d step_to_end(std::span<const Vec3d> steps) {
  const auto is_in_line = [](Vec3d a, Vec3d b) { return dot(a, b) > 0.98 * length(a) * length(b); };
  const auto has_step = [&](Vec3d wanted) {
    return std::ranges::any_of(steps, [&](Vec3d step) { return length(step - wanted) < 0.03 * length(wanted); });
  };
  for (const Vec3d& step : steps) {
    // Beside a twin hole the nearest are not of the string, which then shows by its even steps.
    const bool are_nearest = &step == steps.data() && is_in_line(step, steps[1]) && is_in_line(step, steps[2]);
    if (!are_nearest && !(has_step(step * 2.0) && has_step(step * 3.0))) continue;
    return std::ranges::any_of(steps, [&](Vec3d other) { return is_in_line(-step, other); }) ? Vec3d{} : step;
  }
  return {};
}

std::vector<Vec3d> string_ends(const Tree& tree, const std::vector<Vec3d>& samples) {
  const int k = static_cast<int>(min<Index>(16, std::ssize(samples)));
  std::vector<Vec3d> ends(samples.size());
  if (k < 4) return ends;
  const HostArray<int> nearest = find_nearest(tree, upload(tree.device(), samples), k).indices.download();
  std::vector<Vec3d> steps(k - 1);
  for (Index i = 0; i < std::ssize(samples); ++i) {
    for (int rank = 1; rank < k; ++rank) steps[rank - 1] = samples[i] - samples[nearest[interleaved(i, rank, k)]];
    ends[i] = step_to_end(steps);
  }
  return ends;
}

}  // namespace

SampledVolume sampled_volume(Device& device, const std::vector<Vec3d>& samples, const DomainFilter& in_domain) {
  const Hull hull(samples);
  const Tree tree = build_tree(upload(device, samples));
  const std::vector<Vec3d> ends = string_ends(tree, samples);
  const auto measure = [&](Index tries, double margin, const DomainFilter& filter, std::vector<double>& distances) {
    SampledVolume found{.probe_counts = std::vector<double>(samples.size())};
    std::vector<Vec3d> probes = hull.probes(tries, margin);
    if (filter) probes = filter(probes);
    constexpr Index tile = 1 << 16;
    for (Index first = 0; first < std::ssize(probes); first += tile) {
      const std::span own = std::span(probes).subspan(first, min(tile, std::ssize(probes) - first));
      const HostArray<int> nearest = find_nearest(tree, upload(device, own), 1).indices.download();
      for (std::size_t i = 0; i < own.size(); ++i) {
        const Vec3d offset = own[i] - samples[nearest[i]];
        const Vec3d end = ends[nearest[i]];
        if (2 * dot(offset, end) > dot(end, end)) continue;
        found.probes.push_back(own[i]);
        ++found.probe_counts[nearest[i]];
        distances.push_back(length(offset));
      }
    }
    found.volume = hull.volume(margin) * static_cast<double>(found.probes.size()) / static_cast<double>(tries);
    return found;
  };

  // In a square pattern, half the rock lies within 0.4 spacings of a hole.
  std::vector<double> distances;
  measure(8192, 0, {}, distances);
  const double margin = 1.25 * percentile(distances, 50);
  const Index tries = max(8 * std::ssize(samples), clamp<Index>(32 * std::ssize(samples), 32'768, 200'000));
  const SampledVolume found = measure(tries, margin, in_domain, distances);
  // A domain that is too thin for the probes to find has no say.
  const bool is_missed = std::ssize(found.probes) < min<Index>(4 * std::ssize(samples), tries / 100);
  return is_missed ? measure(tries, margin, {}, distances) : found;
}

}  // namespace fieldwalk::geo
