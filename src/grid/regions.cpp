#include "grid/regions.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace fieldwalk {
namespace {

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

/// Joins each run to those that it touches in the row that lies `dy` and `dz` before its own.
void join_rows(UnionFind& sets, const std::vector<VoxelRun>& runs, int dy, int dz) {
  int behind = 0;
  for (int own = 0; own < std::ssize(runs); ++own) {
    const VoxelRun& run = runs[own];
    const auto place = [&](int x) { return std::tuple(run.z - dz, run.y - dy, x); };
    while (std::tuple(runs[behind].z, runs[behind].y, runs[behind].end) <= place(run.first)) ++behind;
    for (int other = behind; std::tuple(runs[other].z, runs[other].y, runs[other].first) < place(run.end); ++other)
      sets.join(own, other);
  }
}

}  // namespace

Regions::Regions(const BitMask& mask) : grid_(mask.grid()), runs_(mask.runs()), labels_(runs_.size()) {
  UnionFind sets(static_cast<int>(runs_.size()));
  join_rows(sets, runs_, 1, 0);
  join_rows(sets, runs_, 0, 1);
  for (int run = 0; run < std::ssize(runs_); ++run)
    labels_[run] = sets.root_of(run) == run ? count_++ : labels_[sets.root_of(run)];
}

std::vector<Index> Regions::overlaps(const BitMask& other) const {
  std::vector<Index> counts(count_);
  for (std::size_t run = 0; run < runs_.size(); ++run) counts[labels_[run]] += other.count(runs_[run]);
  return counts;
}

BitMask Regions::mask_of(const std::vector<bool>& is_chosen) const {
  std::vector<VoxelRun> chosen;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    if (is_chosen[labels_[run]]) chosen.push_back(runs_[run]);
  }
  return BitMask(grid_, chosen);
}

}  // namespace fieldwalk
