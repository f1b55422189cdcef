#include "grid/tiles.h"

#include "grid/field.h"
#include "grid/smooth.h"
#include "grid/warp.h"
#include "support/grids.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(Tiles);

Vec3d swirl(Vec3d p) { return vec3d(std::sin(p.y / 9) + 4, std::cos(p.z / 11), std::sin(p.x / 8) - 2) * 1.5; }
double ripple(Vec3d p) { return std::sin(p.x / 3) * std::cos(p.y / 4) + std::sin(p.z / 5); }

/// The results of every operation, by name. One grid is oblique, so its windows need cuts along all three axes.
std::map<std::string, HostArray<float>> results_on(Device& device) {
  const Grid upright = upright_grid({70, 53, 61}, 1);
  const Grid oblique = oblique_grid({57, 66, 75}, {1, -0.9, 0.8}, {3, 0, 5});
  const Field field = upload(device, tabulate_field(upright, swirl));
  const Field other = upload(device, tabulate_field(oblique, swirl));
  const Volume image = upload(device, tabulate_volume(oblique, ripple));
  std::map<std::string, HostArray<float>> results;
  const auto add = [&](const char* name, const auto& result) { results[name] = result.values.download(); };
  add("warp", warp(image, field, -7));
  add("cubic", warp_cubic(image, field, -7));
  add("resample", resample(other, upright));
  add("compose", compose(field, other));
  add("exponentiate", exponentiate(field));
  add("invert", invert(field, oblique));
  add("jacobian", jacobian(other));
  add("smooth", smooth(image, {1.5, 0, 0.7}));
  add("shrink", shrink(image, oblique.coarsened(1.7)));
  add("convolution", warp_by_cubic_convolution(image, field, -7, resample(image, upright), 0));
  add("diffuse", Diffusion(device, upright, 3)(field));
  results["sum"] = {static_cast<float>(reduce(image, Reduction::sum))};
  return results;
}

TEST_P(Tiles, StreamedResultsAreThoseOfWholeVolumes) {
  const auto whole = results_on(device());
  // With the first, all is on the host. With the second, some volumes are on the device.
  for (const std::size_t kibibytes : {2600, 7000}) {
    const MemoryCap cap(device(), kibibytes << 10);
    for (const auto& [name, values] : results_on(device())) {
      float worst = 0;
      for (std::size_t i = 0; i < values.size(); ++i) worst = max(fabs(values[i] - whole.at(name)[i]), worst);
      // Newton's method may take another way within a window.
      EXPECT_LE(worst, name == "invert" ? 3e-3 : 0) << name << " in " << kibibytes;
    }
  }
}

TEST_P(Tiles, AFieldThatStaysOnTheDeviceIsRefinedInSmallTiles) {
  const Field coarse = upload(device(), tabulate_field(upright_grid({6, 6, 100}, 1), swirl));
  const Grid fine = coarse.grid.resized({70, 70, 110});
  const HostArray<float> whole = resample(coarse, fine).values.download();
  const MemoryCap cap(device(), 2 << 20);
  EXPECT_TRUE(resample(coarse, fine).values.download() == whole);
}

TEST_P(Tiles, WorkThatCannotFitSaysWhatItNeeds) {
  const MemoryCap cap(device(), 20 << 10);
  const Field field = upload(device(), tabulate_field(upright_grid({40, 40, 40}, 0.1), swirl));
  EXPECT_THAT([&] { compose(field, field); },
              testing::ThrowsMessage<OutOfDeviceMemory>(testing::HasSubstr("device_memory")));
}

}  // namespace

}  // namespace fieldwalk
