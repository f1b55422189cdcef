#include "grid/regions.h"

#include <numeric>
#include <span>

namespace fieldwalk {
namespace {

/// Consecutive voxels of a row.
struct VoxelRun {
  int first, end;
  int number;
};

/// Disjoint sets, each of which is named by its least member.
class UnionFind {
 public:
  explicit UnionFind(int count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  int root_of(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(int one, int other) {
    const auto [low, high] = std::minmax({root_of(one), root_of(other)});
    parents_[high] = low;
  }

 private:
  std::vector<int> parents_;
};

std::vector<VoxelRun> runs_in(std::span<const int> row) {
  std::vector<VoxelRun> runs;
  for (int x = 0; x < std::ssize(row); ++x) {
    if (row[x] == 0) continue;
    if (x == 0 || row[x - 1] == 0) runs.push_back({x});
    runs.back().end = x + 1;
  }
  return runs;
}

void join_overlapping(UnionFind& sets, std::span<const VoxelRun> row, std::span<const VoxelRun> beside) {
  while (!row.empty() && !beside.empty()) {
    if (row[0].first < beside[0].end && beside[0].first < row[0].end) sets.join(row[0].number, beside[0].number);
    std::span<const VoxelRun>& behind = row[0].end < beside[0].end ? row : beside;
    behind = behind.subspan(1);
  }
}

}  // namespace

Regions label_regions(const Grid& grid, HostArray<int> flags) {
  const Int3 size = grid.size;
  std::vector<std::vector<VoxelRun>> rows(Index{size.y} * size.z);
#pragma omp parallel for
  for (Index row = 0; row < std::ssize(rows); ++row)
    rows[row] = runs_in(std::span(flags).subspan(row * size.x, size.x));
  int runs = 0;
  for (std::vector<VoxelRun>& row : rows) {
    for (VoxelRun& run : row) run.number = runs++;
  }
  UnionFind sets(runs);
  for (Index row = 0; row < std::ssize(rows); ++row) {
    if (row % size.y > 0) join_overlapping(sets, rows[row], rows[row - 1]);
    if (row >= size.y) join_overlapping(sets, rows[row], rows[row - size.y]);
  }

  Regions regions{std::move(flags)};
  std::vector<int> labels(runs);
  for (int run = 0; run < runs; ++run)
    labels[run] = sets.root_of(run) == run ? ++regions.count : labels[sets.root_of(run)];
#pragma omp parallel for
  for (Index row = 0; row < std::ssize(rows); ++row) {
    for (const VoxelRun& run : rows[row])
      std::fill_n(regions.labels.begin() + row * size.x + run.first, run.end - run.first, labels[run.number]);
  }
  return regions;
}

}  // namespace fieldwalk
