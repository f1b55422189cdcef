// Masks of bits and their regions, against loops over single voxels.
#include "grid/regions.h"

#include "base/box.h"
#include "compute/random.h"
#include "support/grids.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(BitMasks);

/// Rows that end within a word and at the end of one, and a single column.
const std::array<Int3, 4> mask_sizes{{{13, 9, 7}, {128, 4, 3}, {150, 5, 4}, {1, 6, 5}}};

HostVolume uniform_noise(Int3 size, Uint64 seed) {
  RandomStream random(seed);
  HostVolume noise{{size, {identity, {}}}, HostArray<float>(voxel_count(size))};
  for (float& value : noise.values) value = static_cast<float>(random.uniform());
  return noise;
}

template <class Predicate>
void expect_voxels(const BitMask& mask, const Predicate& belongs) {
  Index count = 0;
  for (Index i = 0; i < mask.grid().voxels(); ++i) {
    ASSERT_EQ(mask.contains(mask.grid().voxel(i)), belongs(i)) << i;
    count += belongs(i) ? 1 : 0;
  }
  EXPECT_EQ(mask.count(), count);
}

/// The neighbour's index, or -1 past the border.
Index neighbour_of(const Grid& grid, Index i, int axis, int step) {
  Int3 voxel = grid.voxel(i);
  component(voxel, axis) += step;
  return is_inside(grid.size, to_vec3(voxel)) ? voxel_index(grid.size, voxel) : -1;
}

/// Gives each voxel that may be entered the least label beside it, step after step. 0 is no label.
template <class Predicate>
void flood(std::vector<int>& labels, const Grid& grid, int steps, const Predicate& may_enter) {
  for (std::vector<int> before; steps-- > 0 && before != labels;) {
    before = labels;
    for (Index i = 0; i < grid.voxels(); ++i) {
      for (int face = 0; face < 6 && before[i] == 0 && may_enter(i); ++face) {
        const Index next = neighbour_of(grid, i, face / 2, face % 2 * 2 - 1);
        if (next >= 0 && before[next] != 0 && (labels[i] == 0 || before[next] < labels[i])) labels[i] = before[next];
      }
    }
  }
}

TEST_P(BitMasks, CombineAndShiftAsTheirVoxelsDo) {
  for (const Int3 size : mask_sizes) {
    HostVolume noise = uniform_noise(size, 1);
    noise.values[3] = NAN;
    const auto is_low = [&](Index i) { return i >= 0 && noise.values[i] < 0.6f; };
    const auto is_high = [&](Index i) { return noise.values[i] > 0.3f; };
    const BitMask low = BitMask::between(upload(device(), noise), -INFINITY, 0.6);
    const BitMask high = BitMask::between(upload(device(), noise), 0.3, INFINITY);
    expect_voxels(low & high, [&](Index i) { return is_low(i) && is_high(i); });
    expect_voxels(low | high, [&](Index i) { return i != 3; });
    expect_voxels(BitMask::full(noise.grid) - low, [&](Index i) { return !is_low(i); });
    expect_voxels(BitMask(noise.grid, low.runs()), is_low);
    for (int face = 0; face < 6; ++face) {
      expect_voxels(low.beside(face / 2, face % 2 * 2 - 1),
                    [&](Index i) { return is_low(neighbour_of(noise.grid, i, face / 2, face % 2 * 2 - 1)); });
    }
  }
}

TEST_P(BitMasks, ComeBackAsVolumesInLittleMemory) {
  const Grid grid = upright_grid({90, 60, 70}, 1);
  const HostVolume distances = tabulate_volume(grid, [](Vec3d at) { return length(at); });
  const MemoryCap cap(device(), 600 << 10);
  const BitMask ball = BitMask::between(upload(device(), distances), -1, 28);
  const VoxelBox box = ball.bounds().value_or(VoxelBox{});
  EXPECT_EQ(box.first, ints3(17, 2, 7));
  EXPECT_EQ(box.size, ints3(56, 56, 56));
  const HostVolume cropped = download(ball.volume(device(), box));
  EXPECT_TRUE(cropped.values == tabulate_volume(cropped.grid, [](Vec3d at) { return length(at) < 28; }).values);
  EXPECT_FALSE(BitMask(grid).bounds());
}

TEST(HalfSpaces, HoldTheVoxelsBeforeTheirPlanes) {
  const Grid across{{9, 8, 7}, {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, {}}};
  for (const Grid& grid : {oblique_grid({70, 8, 7}, {1, 2, 3}), oblique_grid({70, 8, 7}, {-1, 2, 3}), across}) {
    for (const double x : {-Box::far, 3.01, Box::far})
      expect_voxels(BitMask::before_x(grid, x), [&](Index i) { return grid.position(grid.voxel(i)).x < x; });
  }
}

TEST_P(BitMasks, GrowAsTwoFloodsDo) {
  for (const Int3 size : mask_sizes) {
    const HostVolume noise = uniform_noise(size, 2);
    const Volume values = upload(device(), noise);
    BitMask first = BitMask::between(values, -1, 0.01);
    BitMask second = BitMask::between(values, 0.98, 2);
    grow_apart(first, second, BitMask::between(values, 0.2, 0.9), 3);
    std::vector<int> labels;
    labels.reserve(noise.values.size());
    for (const float value : noise.values) labels.push_back(int{value < 0.01f} + 2 * int{value > 0.98f});
    flood(labels, noise.grid, 3, [&](Index i) { return noise.values[i] > 0.2f && noise.values[i] < 0.9f; });
    expect_voxels(first, [&](Index i) { return labels[i] == 1; });
    expect_voxels(second, [&](Index i) { return labels[i] == 2; });
  }
}

TEST_P(BitMasks, HaveTheRegionsOfAFloodFromEachFirstVoxel) {
  for (const auto& [size, share] : {std::pair{mask_sizes[0], 0.0f},
                                    {mask_sizes[0], 0.35f},
                                    {mask_sizes[1], 0.5f},
                                    {mask_sizes[2], 1.0f},
                                    {mask_sizes[3], 0.5f}}) {
    const HostVolume noise = uniform_noise(size, 3);
    const auto is_in = [&, limit = share](Index i) { return noise.values[i] < limit; };
    std::vector<int> labels(noise.values.size());
    std::vector<Index> sizes;
    std::vector<bool> is_odd;
    for (Index seed = 0; seed < noise.grid.voxels(); ++seed) {
      if (!is_in(seed) || labels[seed] != 0) continue;
      labels[seed] = static_cast<int>(sizes.size()) + 1;
      flood(labels, noise.grid, 10'000, is_in);
      sizes.push_back(std::ranges::count(labels, labels[seed]));
      is_odd.push_back(labels[seed] % 2 == 1);
    }
    const Regions regions(BitMask::between(upload(device(), noise), -1, share));
    ASSERT_EQ(regions.overlaps(BitMask::full(noise.grid)), sizes);
    expect_voxels(regions.mask_of(is_odd), [&](Index i) { return labels[i] % 2 == 1; });
  }
}

}  // namespace
}  // namespace fieldwalk
