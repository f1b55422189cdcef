// The lung preset, on a phantom whose motion is known.
#include "image/workflow/registration.h"

#include "base/statistics.h"
#include "grid/tabulate.h"
#include "support/testing.h"
#include "synthetic/image/phantom.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(LungRegistration);

/// Its voxels are 4 mm.
const Phantom& phantom() {
  static const Phantom small = lung_phantom(80, {.changes_density = true});
  return small;
}

Registration registered(Device& device, Monitor& monitor, const Settings& settings,
                        const Scan& moving = phantom().moving_scan(), const Scan& fixed = phantom().fixed_scan()) {
  return Registrar(device, monitor, fixed, settings)(moving);
}

TEST_P(LungRegistration, RecoversADeepBreathWithoutFoldingAndInvertsIt) {
  SKIP_ON_SLOW_OPENCL();
  const Phantom deep = lung_phantom(80, {.depth = 40, .changes_density = true});
  const Registration result = registered(device(), monitor, {}, deep.moving_scan(), deep.fixed_scan());
  EXPECT_LT(deep.error_of(result.field), 1.6);
  EXPECT_GT(result.quality.jacobian.min, 0.1);
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
  EXPECT_THAT(result.quality.warnings, testing::IsEmpty());
  for (const Vec3d point : {vec3d(60, 10, 0), vec3d(-80, -20, 30), vec3d(70, 40, -20)}) {
    const Vec3d there = point + vector_at(result.field, point);
    EXPECT_LT(length(there + vector_at(result.inverse, there) - point), 0.1);
  }
}

TEST_P(LungRegistration, TheLungsSlideAlongStillRibsAndTheirVentilationIsReported) {
  const Registration result = registered(device(), monitor, {}, {phantom().moving}, {phantom().fixed});
  EXPECT_EQ(result.preset.name + " " + result.metric.name, "lung lncc");
  std::vector<double> ribs;
  for (Index i = 0; i < result.field.grid.voxels(); ++i) {
    const Vec3d at = result.field.grid.position(result.field.grid.voxel(i));
    if (phantom().fixed.values[i] > 400 && at.y < 50 && fabs(at.z + 50) < 40)
      ribs.push_back(fabs(vector_at(result.field, at).z));
  }
  EXPECT_LT(mean(ribs), 4.5) << "the lungs that they touch go down by over 15 mm, and the next rib is 26 mm away";
  EXPECT_LT(phantom().error_of(result.field), 1.5);
  EXPECT_GT(result.quality.jacobian.min, 0);

  const auto litres = [](const HostVolume& mask) { return mean(mask.values) * 32.768; };
  const LungMeasures lungs = result.quality.lungs.value_or(LungMeasures{});
  EXPECT_NEAR(lungs.fixed_litres, litres(phantom().fixed_mask), 0.15);
  ASSERT_EQ(lungs.regions.size(), 6);
  double gained = 0;
  for (const LungRegion& region : lungs.regions) gained += region.litres * region.volume_change;
  EXPECT_NEAR(gained, litres(phantom().moving_mask) - litres(phantom().fixed_mask), 0.06);
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
}

TEST_P(LungRegistration, AMaskThatLacksPartOfALungIsOverruledAndDoubted) {
  SKIP_ON_SLOW_OPENCL();
  const Vec3d lost{105, 0, -20};
  Scan moving = phantom().moving_scan();
  moving.mask = tabulate_volume(
      moving.image.grid, [&](Vec3d at) { return length(at - lost) > 45 && value_at(phantom().moving_mask, at) > 0.5; });
  const Registration result = registered(device(), monitor, {}, moving);
  const Vec3d within{90, 0, -5};
  EXPECT_LT(length(vector_at(result.field, within) - phantom().breath.motion(within)), 3);
  EXPECT_THAT(monitor.warnings(), testing::Contains(testing::HasSubstr("the masks disagree")));
}

TEST_P(LungRegistration, AScanThatIsUpsideDownIsNamed) {
  SKIP_ON_SLOW_OPENCL();
  Scan moving{phantom().moving};
  moving.image.grid.to_world = Affine{diagonal({1, 1, -1}), {}} * moving.image.grid.to_world;
  EXPECT_THAT(registered(device(), monitor, {}, moving).quality.warnings,
              testing::Contains(testing::HasSubstr("head to foot")));
}

TEST_P(LungRegistration, DemonsRecoversAMotionThatKeepsTheDensity) {
  const Phantom even = lung_phantom(80);
  const Registration result =
      registered(device(), monitor, {.method = "demons"}, even.moving_scan(), even.fixed_scan());
  EXPECT_LT(even.error_of(result.field), 2);
  EXPECT_GT(result.quality.jacobian.min, 0);
}

TEST_P(LungRegistration, LittleMemoryChangesNoResult) {
  SKIP_ON_SLOW_OPENCL();
  const Scan unmasked{phantom().moving};
  for (const auto& [method, mebibytes] : {std::pair<std::string, int>{"accurate", 40}, {"demons", 12}}) {
    const Registration whole = registered(device(), monitor, {.method = method}, unmasked);
    const MemoryCap cap(device(), std::size_t{1} * mebibytes << 20);
    const Registration streamed = registered(device(), monitor, {.method = method}, unmasked);
    EXPECT_TRUE(streamed.field.values == whole.field.values);
    EXPECT_TRUE(streamed.warped.values == whole.warped.values);
    EXPECT_THAT(streamed.inverse.values, testing::Pointwise(testing::FloatNear(0.01f), whole.inverse.values));
    EXPECT_NEAR(streamed.quality.overlap.value_or(Overlap{0, 0}).after,
                whole.quality.overlap.value_or(Overlap{1, 1}).after, 1e-12);
  }
}

TEST_P(LungRegistration, IgnoresAnOffsetPaddingMetalNaNLabelsAndTheOrderOfAxes) {
  SKIP_ON_SLOW_OPENCL();
  Scan moving = phantom().moving_scan();
  const Grid upright = moving.image.grid;
  const Grid mirrored{upright.size, Affine{{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}, {}} * upright.to_world};
  moving.image = tabulate_volume(mirrored, [&](Vec3d at) -> double {
    if (length(at - vec3d(70, 10, 10)) < 4) return NAN;
    if (length(at - vec3d(-70, 10, 10)) < 4) return 30000;
    return at.y > 130 ? -3024 : value_at(phantom().moving, at) + 1024;
  });
  moving.mask = tabulate_volume(upright.resized({90, 70, 85}), [](Vec3d at) {
    return value_at(phantom().moving_mask, at) > 0.5 ? 2 + int{at.x > 0} : 0;
  });
  const double tidy = phantom().error_of(registered(device(), monitor, {}).field);
  EXPECT_LT(phantom().error_of(registered(device(), monitor, {}, moving).field), 1.2 * tidy);
}

TEST_P(LungRegistration, IcpFindsAnAffineMapAndAStartLetsItTurnRound) {
  const Affine near{{{1.1, 0.08, 0}, {-0.08, 0.95, 0.03}, {0, -0.05, 1.2}}, {30, -200, 900}};
  const Affine turn{diagonal({1, -1, -1}), {}};
  for (const bool is_turned : {false, true}) {
    const Affine map = is_turned ? near * turn : near;
    HostVolume mask = phantom().fixed_mask;
    mask.grid.to_world = map * mask.grid.to_world;
    InitialTransform start;
    if (is_turned) start.emplace<Affine>(translation(near.offset) * turn);
    const Registration result =
        Registrar(device(), monitor, phantom().fixed_scan(), {.stop_after = "affine"}, start)({mask, mask});
    for (const Vec3d point : {vec3d(100, 50, 80), vec3d(-100, -50, 0)}) {
      EXPECT_LT(length(point + vector_at(result.field, point) - apply(map, point)), 1);
      EXPECT_LT(length(apply(result.affine.value_or(Affine{}), point) - apply(map, point)), 1);
    }
  }
}

TEST_P(LungRegistration, AStrongRegulariserKeepsAGoodInitialField) {
  const HostField truth = tabulate_field(phantom().fixed.grid, [](Vec3d at) { return phantom().breath.motion(at); });
  const Registrar registrar(device(), monitor, phantom().fixed_scan(), {.smoothness = 1000}, truth);
  EXPECT_LT(phantom().error_of(registrar(phantom().moving_scan()).field), 0.4);
  EXPECT_THAT([&] { Registrar(device(), monitor, phantom().fixed_scan(), {.stop_after = "surface"}, truth); },
              is_refused("a field for initial", "stop_after"));
}

TEST_P(LungRegistration, ATiltedCutInsideTheGridIsFoundAndNotMatched) {
  SKIP_ON_SLOW_OPENCL();
  const HostVolume& whole = phantom().moving_mask;
  const HostVolume cut =
      tabulate_volume(whole.grid, [&](Vec3d at) { return at.z + 0.15 * at.y < 55 && value_at(whole, at) > 0.5; });
  const Registration result =
      registered(device(), monitor, {.stop_after = "surface"}, {whole}, {cut, {}, "exhale.mha"});
  EXPECT_THAT(monitor.warnings(), testing::ElementsAre(testing::HasSubstr("exhale.mha: the lung is cut off")));
  EXPECT_LT(length(vector_at(result.field, {66, 0, 45})), 3) << "matching the cut would pull it 55 mm up to the apex";
}

TEST_P(LungRegistration, ABoxIsAShapeAndNoCut) {
  SKIP_ON_SLOW_OPENCL();
  const auto box = [](Vec3d centre) {
    return Scan{
        tabulate_volume(phantom().fixed.grid, [&](Vec3d at) { return largest_component(fabs(at - centre)) < 60; })};
  };
  const Registration result = registered(device(), monitor, {.stop_after = "surface"}, box({8, -12, 20}), box({}));
  EXPECT_LT(length(vector_at(result.field, {}) - vec3d(8, -12, 20)), 0.5);
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
}

TEST_P(LungRegistration, GoodOverlapWithTheWrongVesselsLooksBad) {
  SKIP_ON_SLOW_OPENCL();
  Scan moving = phantom().moving_scan();
  moving.image =
      tabulate_volume(moving.image.grid, [](Vec3d at) { return value_at(phantom().moving, {at.x, at.z, at.y}); });
  const Registration result = registered(device(), monitor, {}, moving);
  EXPECT_THAT(result.quality.warnings, testing::Not(testing::IsEmpty()));
  EXPECT_GT(result.quality.jacobian.min, 0);
}

TEST_P(LungRegistration, RefusesAnEmptyOrFullMaskByName) {
  for (const auto& [value, word] : {std::pair{0.0f, "empty"}, {2.0f, "full"}}) {
    HostVolume mask = phantom().fixed_mask;
    std::ranges::fill(mask.values, value);
    EXPECT_THAT([&] { Registrar(device(), monitor, {phantom().fixed, mask, "lung.mha"}, {}); },
                is_refused("lung.mha", word));
  }
}

}  // namespace
}  // namespace fieldwalk::image
