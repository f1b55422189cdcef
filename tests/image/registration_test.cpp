#include "grid/tabulate.h"
#include "image/phantom.h"
#include "support/testing.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(LungRegistration);

const Phantom& phantom() {
  static const Phantom small = lung_phantom(80);
  return small;
}

TEST_P(LungRegistration, RecoversAKnownMotionWithoutFolding) {
  const Registration result = register_lungs(device(), monitor, phantom().fixed, phantom().moving, {});
  EXPECT_LT(phantom_error(phantom(), result.field), 2) << "a voxel is 4 mm";
  EXPECT_GT(result.dice_after, 0.97);
  EXPECT_GT(result.least_jacobian, 0.1);
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
  const Vec3d point{60, 10, 0};
  const Vec3d there = point + vector_at(result.field, point);
  EXPECT_LT(length(there + vector_at(result.inverse, there) - point), 0.4);
}

TEST_P(LungRegistration, IgnoresAnOffsetPaddingNaNAndTheOrderOfAxes) {
  Scan moving = phantom().moving;
  const Grid upright = moving.image.grid;
  const Grid mirrored{upright.size, Affine{{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}, {}} * upright.to_world};
  moving.image = tabulate_volume(
      mirrored, [&](Vec3d at) { return at.y > 130 ? -3024 : value_at(phantom().moving.image, at) + 1024; });
  moving.image.values[mirrored.voxels() / 2 + 3000] = NAN;
  EXPECT_LT(phantom_error(phantom(), register_lungs(device(), monitor, phantom().fixed, moving, {}).field), 2);
}

TEST_P(LungRegistration, IcpFindsAnAffineMap) {
  const Affine map{{{1.1, 0.08, 0}, {-0.08, 0.95, 0.03}, {0, -0.05, 1.2}}, {30, -200, 900}};
  Scan moving = phantom().fixed;
  moving.image.grid.to_world = moving.mask.grid.to_world = map * moving.mask.grid.to_world;
  const Registration result = register_lungs(device(), monitor, phantom().fixed, moving, {Stage::affine});
  for (const Vec3d point : {vec3d(100, 50, 80), vec3d(-100, -50, 0)})
    EXPECT_LT(length(point + vector_at(result.field, point) - apply(map, point)), 1);
}

TEST_P(LungRegistration, SurfacesAloneBringTheMasksTogether) {
  const Registration result = register_lungs(device(), monitor, phantom().fixed, phantom().moving, {Stage::surface});
  EXPECT_LT(result.dice_before, 0.88);
  EXPECT_GT(result.dice_after, 0.96);
}

TEST_P(LungRegistration, RefusesAnEmptyOrFullMaskByName) {
  for (const auto& [value, word] : {std::pair{0.0f, "empty"}, {2.0f, "full"}}) {
    Scan scan{phantom().fixed.image, phantom().fixed.mask, "lung.mha"};
    std::ranges::fill(scan.mask.values, value);
    EXPECT_THAT([&] { register_lungs(device(), monitor, scan, phantom().moving, {}); }, is_refused("lung.mha", word));
  }
}

}  // namespace
}  // namespace fieldwalk::image
