// The workloads `tree` and `knn`.
#include "bench/workloads.h"
#include "compute/random.h"
#include "spatial/search.h"

namespace fieldwalk::bench {
namespace {

HostArray<Vec3d> uniform_points(Index count) {
  RandomStream random(1);
  HostArray<Vec3d> points(count);
  for (Vec3d& point : points) point = random.in_unit_cube();
  return points;
}

/// Plummer's spheres of many sizes, whose densities span six powers of ten and more.
HostArray<Vec3d> clustered_points(Index count) {
  constexpr int clusters = 100;
  const HostArray<Vec3d> centres = uniform_points(clusters);
  RandomStream random(2);
  HostArray<Vec3d> points(count);
  for (Index i = 0; i < count; ++i) {
    const double scale = 0.03 * std::pow(0.01, static_cast<double>(i % clusters) / clusters);
    const double radius = scale / sqrt(std::pow(0.999 * random.uniform(), -2.0 / 3) - 1);
    points[i] = centres[i % clusters] + random.direction() * radius;
  }
  return points;
}

constexpr int wanted_neighbours = 16;

/// The worst difference between the distances to the neighbours found and those to the true ones.
Check against_brute_force(const HostArray<Vec3d>& points, const HostArray<Vec3d>& queries,
                          const std::function<Index(Index query, int rank)>& found) {
  const double error = worst_error(std::ssize(queries), 48, [&](Index query) {
    std::vector<double> distances(points.size());
    std::ranges::transform(points, distances.begin(), [&](Vec3d point) { return length(point - queries[query]); });
    std::ranges::partial_sort(distances, distances.begin() + wanted_neighbours);
    double worst = 0;
    for (int rank = 0; rank < wanted_neighbours; ++rank)
      worst = max(worst, fabs(length(points[found(query, rank)] - queries[query]) - distances[rank]));
    return worst;
  });
  return {"neighbours' distances against brute force", error, 1e-14};
}

Check against_brute_force(const HostArray<Vec3d>& points, const HostArray<Vec3d>& queries, const Nearest& nearest) {
  const HostArray<int> found = nearest.indices.download();
  return against_brute_force(points, queries,
                             [&](Index query, int rank) { return found[interleaved(query, rank, nearest.k)]; });
}

void build_and_query(Bench& bench, const std::string& name, const HostArray<Vec3d>& points, std::string_view layout) {
  const Buffer<Vec3d> on_device = upload(bench.device, points);
  NearestRows rows;
  const double seconds = median_seconds(bench.device, [&] {
    rows = {};
    const Tree built = build_tree(on_device);
    rows = find_nearest_rows(built, built.points, built.order, wanted_neighbours);
  });
  const HostArray<Index> found = rows.indices.download();
  bench.report({name,
                fmt::format("build, and {} nearest of each of {} {} points, in the caller's order", wanted_neighbours,
                            points.size(), layout),
                static_cast<double>(points.size()), "queries", seconds,
                against_brute_force(points, points,
                                    [&](Index query, int rank) { return found[query * wanted_neighbours + rank]; })});
}

}  // namespace

void tree(Bench& bench) {
  const HostArray<Vec3d> points = uniform_points(bench.shrunk(4'200'000));
  const Buffer<Vec3d> on_device = upload(bench.device, points);
  Tree built;
  const double seconds = median_seconds(bench.device, [&] { built = build_tree(on_device); });
  const HostArray<Vec3d> queries = uniform_points(100);
  bench.report(
      {"tree", fmt::format("build on {} uniform points", points.size()), static_cast<double>(points.size()), "points",
       seconds,
       against_brute_force(points, queries, find_nearest(built, upload(bench.device, queries), wanted_neighbours))});
}

void knn(Bench& bench) {
  const HostArray<Vec3d> points = uniform_points(bench.shrunk(1'000'000));
  const Tree built = build_tree(upload(bench.device, points));
  Nearest nearest;
  const double seconds =
      median_seconds(bench.device, [&] { nearest = find_nearest(built, built.points, wanted_neighbours); });
  bench.report(
      {"knn",
       fmt::format("{} nearest of each of {} uniform points, in the tree's order", wanted_neighbours, points.size()),
       static_cast<double>(points.size()), "queries", seconds,
       against_brute_force(points, built.points.download(), nearest)});
  nearest = {};
  build_and_query(bench, "knn-whole", points, "uniform");
  build_and_query(bench, "knn-clustered", clustered_points(std::ssize(points)), "clustered");
}

}  // namespace fieldwalk::bench
