#include "grid/warp.h"

#include "support/grids.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(Warp);

double ramp(Vec3d p) { return 2 * p.x - p.y + 0.5 * p.z; }
Vec3d wave(Vec3d p) { return {std::sin(p.y / 3), 1.5, std::cos(p.x / 2)}; }

TEST_P(Warp, IsExactOnARampBetweenObliqueGrids) {
  const Volume image = upload(device(), tabulate_volume(oblique_grid({40, 30, 25}, {1, -1.5, 2}), ramp));
  const Field field = upload(device(), tabulate_field(upright_grid({13, 11, 9}, 1.25), wave));
  const auto expected = tabulate_volume(field.grid, [](Vec3d p) { return ramp(p + wave(p)); }).values;
  EXPECT_THAT(warp(image, field, 0).values.download(), testing::Pointwise(testing::FloatNear(1e-4), expected));
  if (!device().has_textures()) return;
  const Texture texture = device().make_texture(image.values.whole(), image.grid.size);
  EXPECT_THAT(warp(texture, image.grid, field, 0).values.download(),
              testing::Pointwise(testing::FloatNear(0.03), expected));
}

TEST_P(Warp, OutsideStartsHalfAVoxelPastTheCentres) {
  const Grid grid = upright_grid({3, 1, 1}, 1);
  const auto shifted = [&](double by) {
    return upload(device(), tabulate_field(grid, [&](Vec3d) { return Vec3d{by, 0, 0}; }));
  };
  const Volume image = upload(device(), HostVolume{grid, {10, 20, 30}});
  EXPECT_THAT(warp(image, shifted(0.25), -1).values.download(), testing::ElementsAre(12.5, 22.5, 30));
  EXPECT_THAT(warp(image, shifted(0.75), -1).values.download(), testing::ElementsAre(17.5, 27.5, -1));
  EXPECT_THAT(warp(image, shifted(NAN), -1).values.download(), testing::Each(-1));
  const std::vector<Byte> pairs{1, 2, 3, 4, 5, 6};
  EXPECT_THAT(warp_nearest(grid, pairs, shifted(0.75), std::vector<Byte>{8, 9}),
              testing::ElementsAre(3, 4, 5, 6, 8, 9));
}

TEST_P(Warp, CubicConvolutionIsExactOnAParabolaWhereItIsWanted) {
  const auto parabola = [](Vec3d p) { return p.x * p.x - 2 * p.y * p.z + p.z; };
  const Volume image = upload(device(), tabulate_volume(upright_grid({20, 20, 20}, 1), parabola));
  const Grid inner = upright_grid({8, 8, 8}, 1.3);
  const Vec3d shift{0.3, -0.45, 0.7};
  const HostVolume warped = download(
      warp_by_cubic_convolution(image, upload(device(), tabulate_field(inner, [&](Vec3d /*p*/) { return shift; })),
                                -500, upload(device(), tabulate_volume(inner, [](Vec3d p) { return p.x; })), 0));
  for (Index i = 0; i < inner.voxels(); ++i) {
    const Vec3d at = inner.position(inner.voxel(i));
    ASSERT_NEAR(warped.values[i], at.x < 0 ? -500 : parabola(at + shift), 1e-3) << i;
  }
}

TEST_P(Warp, CubicKeepsTheVoxelsAndFollowsAWaveBetweenThem) {
  const Grid grid = upright_grid({30, 31, 32}, 1);
  const auto wave = [](Vec3d p) { return std::sin(p.x * 0.9) + std::cos(p.y * 0.7 + p.z * 0.5); };
  const HostVolume image = tabulate_volume(grid, wave);
  const auto warped = [&](const Grid& onto) {
    return download(warp_cubic(upload(device(), image), zero_field(device(), onto), 9));
  };
  EXPECT_THAT(warped(grid).values, testing::Pointwise(testing::FloatNear(1e-5f), image.values));
  const Grid between = upright_grid({9, 9, 9}, 1.37);
  EXPECT_THAT(warped(between).values,
              testing::Pointwise(testing::FloatNear(4e-3f), tabulate_volume(between, wave).values));
}

TEST_P(Warp, CubicKeepsTheVoxelsOfThinGridsAndLongRows) {
  for (const Int3 size : {ints3(75, 4, 1), ints3(2, 3, 5), ints3(1, 7, 2)}) {
    const HostVolume image =
        tabulate_volume(upright_grid(size, 1), [](Vec3d p) { return std::sin(p.x + 2 * p.y + 3 * p.z); });
    EXPECT_THAT(warp_cubic(upload(device(), image), zero_field(device(), image.grid), 9).values.download(),
                testing::Pointwise(testing::FloatNear(1e-5f), image.values));
  }
}

}  // namespace
}  // namespace fieldwalk
