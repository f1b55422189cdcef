// Connected regions, against a flood fill.
#include "grid/regions.h"

#include "compute/random.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

TEST(Regions, AreThoseOfAFloodFillFromEachFirstVoxel) {
  const Grid grid{{13, 9, 7}, {identity, {}}};
  RandomStream random(1);
  for (const double share : {0.0, 0.2, 0.35, 0.6, 1.0}) {
    std::vector<int> belongs(grid.voxels());
    for (int& flag : belongs) flag = random.uniform() < share ? 1 : 0;
    const auto is_in = [&](Index i) { return belongs[i] == 1; };
    Regions flooded{HostArray<int>(grid.voxels(), 0)};
    for (Index seed = 0; seed < grid.voxels(); ++seed) {
      if (!is_in(seed) || flooded.labels[seed] != 0) continue;
      flooded.labels[seed] = ++flooded.count;
      grow_regions(flooded, grid, static_cast<int>(grid.voxels()), is_in);
    }
    const Regions found = find_regions(grid, is_in);
    EXPECT_EQ(found.count, flooded.count) << share;
    EXPECT_TRUE(found.labels == flooded.labels) << share;
  }
}

}  // namespace
}  // namespace fieldwalk
