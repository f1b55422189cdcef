// The general preset, on phantoms whose transforms are known.
#include "grid/tabulate.h"
#include "image/workflow/registration.h"
#include "support/testing.h"
#include "synthetic/image/phantom.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(GeneralRegistration);

/// Its voxels are 5 mm.
const Phantom& chest() {
  static const Phantom small = lung_phantom(64, {.depth = 10, .slides = false});
  return small;
}

/// The chest as MRI, on part of its grid, with a header that a map has moved.
Scan mri_of_chest(const Affine& map, Int3 first = {}) {
  const HostVolume whole = in_mri_contrast(chest().moving);
  HostVolume part =
      tabulate_volume(whole.grid.window(first, whole.grid.size - first), [&](Vec3d at) { return value_at(whole, at); });
  part.grid.to_world = map * part.grid.to_world;
  return {part};
}

TEST_P(GeneralRegistration, FindsAnMriThatIsTurnedBy45DegreesAndOverlapsInPart) {
  const Affine map{rotation_by(vec3d(2, -1, 2) / 3.0 * (FW_PI / 4)), {400, -90, 35}};
  const Registration result =
      Registrar(device(), monitor, {chest().moving}, {.transform = "rigid"})(mri_of_chest(map, {0, 0, 26}));
  EXPECT_EQ(result.preset.name + " " + result.metric.name, "general mi");
  for (const Vec3d point : {vec3d(100, 50, 80), vec3d(-100, -50, 0)}) {
    EXPECT_LT(length(apply(result.affine.value_or(Affine{}), point) - apply(map, point)), 0.5);
    EXPECT_LT(length(point + vector_at(result.field, point) - apply(map, point)), 0.5);
  }
  EXPECT_THAT(monitor.warnings(), testing::IsEmpty());
}

TEST_P(GeneralRegistration, AChestCtFallsBackToItForAnMriAndTakesMind) {
  SKIP_ON_SLOW_OPENCL();
  const Registrar registrar(device(), monitor, {chest().fixed}, {});
  const Registration result = registrar(mri_of_chest(translation({})));
  EXPECT_EQ(result.preset.name + " " + result.metric.name, "general mind");
  EXPECT_LT(chest().error_of(result.field), 2);
  EXPECT_GT(result.quality.jacobian.min, 0);
}

TEST_P(GeneralRegistration, LittleMemoryChangesNoResultWithAnyMetric) {
  SKIP_ON_SLOW_OPENCL();
  const Phantom small = lung_phantom(48, {.depth = 10, .slides = false});
  const Scan fixed{small.fixed, tabulate_volume(small.fixed.grid, [](Vec3d /*at*/) { return 1; })};
  for (const char* metric : {"lncc", "mind", "mi", "ssd"}) {
    const auto registered = [&] {
      return Registrar(device(), monitor, fixed, {.preset = "general", .metric = metric},
                       translation({}))({small.moving})
          .field;
    };
    const HostField whole = registered();
    EXPECT_LT(small.error_of(whole), 0.4 * small.fixed.grid.spacing().x) << metric;
    const MemoryCap cap(device(), std::size_t{5} << 20);
    EXPECT_TRUE(registered().values == whole.values) << metric;
  }
}

TEST_P(GeneralRegistration, TurnsAndBendsAnImageOfTwoDimensionsWithinItsPlane) {
  SKIP_ON_SLOW_OPENCL();
  const Grid plane = Grid{{1, 1, 1}, {diagonal({0.32, 0.32, 1}), {}}}.resized({96, 96, 1});
  const auto picture = [](Vec3d at) { return value_at(chest().moving, at * 1000.0); };
  const auto truth = [](Vec3d at) {
    return multiply(rotation_by({0, 0, 0.7}), at + vec3d(std::sin(at.y * 20), std::cos(at.x * 15), 0) * 0.004);
  };
  const Scan fixed{tabulate_volume(plane, [&](Vec3d at) { return picture(truth(at)); })};
  const Registrar registrar(device(), monitor, fixed, {.preset = "general"});
  const HostField field = registrar({tabulate_volume(plane, picture)}).field;
  for (const Vec3d point : {vec3d(0.06, 0.01, 0), vec3d(-0.09, -0.03, 0), vec3d(0, 0.06, 0)}) {
    EXPECT_LT(length(point + vector_at(field, point) - truth(point)), 0.0015);
    EXPECT_EQ(vector_at(field, point).z, 0);
  }
  EXPECT_THAT([&] { registrar({chest().moving}); }, is_refused("single slice"));
}

TEST_P(GeneralRegistration, UnrelatedOrEvenScansLookBad) {
  SKIP_ON_SLOW_OPENCL();
  const Grid grid = chest().fixed.grid.resized({32, 32, 32});
  const Registrar registrar(device(), monitor, mri_of_chest(translation({})), {.transform = "affine"});
  for (const double contrast : {1, 0}) {
    const Scan moving{
        tabulate_volume(grid, [&](Vec3d at) { return contrast * std::sin(at.x / 9 + at.y * at.z / 900); })};
    EXPECT_THAT(registrar(moving).quality.warnings, testing::Contains(testing::HasSubstr("do not line up")))
        << contrast;
  }
}

TEST_P(GeneralRegistration, RefusesSettingsThatContradictEachOther) {
  const auto with = [&](const Settings& settings, const InitialTransform& initial = {}) {
    return [=, this] { Registrar(device(), monitor, {chest().fixed}, settings, initial); };
  };
  EXPECT_THAT(with({.stop_after = "affine", .preset = "general"}), is_refused("stop_after", "transform"));
  EXPECT_THAT(with({.transform = "rigid"}, tabulate_field(chest().fixed.grid, [](Vec3d at) { return at; })),
              is_refused("a field", "rigid"));
}

}  // namespace
}  // namespace fieldwalk::image
