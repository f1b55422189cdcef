// Lung segmentation against the phantom's true mask.
#include "image/lung/segmentation.h"

#include "grid/tabulate.h"
#include "image/lung/sides.h"
#include "image/quality/quality.h"
#include "support/testing.h"
#include "synthetic/image/phantom.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(LungSegmentation);

TEST_P(LungSegmentation, SegmentsBothLungsOrOneAtTheBorderAmidPadding) {
  const Phantom phantom = lung_phantom(80, {.changes_density = true});
  const Grid& whole = phantom.moving.grid;
  for (const Grid& grid : {whole, whole.window({0, 0, 20}, {33, 80, 60})}) {
    for (const double water : {0, 1024}) {
      const HostVolume scan = tabulate_volume(
          grid, [&](Vec3d at) { return std::hypot(at.x, at.y) > 155 ? -2048 : value_at(phantom.moving, at) + water; });
      const Volume truth = upload(device(), phantom.moving_mask);
      const Volume labels = segment_lungs(upload(device(), scan));
      EXPECT_GT(measure_overlap(labels, truth, zero_field(device(), grid)).before, 0.96);
      EXPECT_EQ(value_at(download(labels), {-70, 10, 10}), right_lung);
    }
  }
  EXPECT_THAT([&] { segment_lungs(upload(device(), phantom.moving_mask)); }, is_refused("no lung"));
}

TEST_P(LungSegmentation, LabelsEachSideAndHoldsATumourAtTheWall) {
  const Phantom phantom = lung_phantom(80);
  const Vec3d tumour{108, 0, 0};
  const HostVolume scan = tabulate_volume(phantom.moving.grid, [&](Vec3d at) {
    // A bridge of air joins the lungs in front, as it often seems to.
    if (fabs(at.x) < 50 && std::hypot(at.y + 30, at.z - 45) < 9) return -850.0f;
    return length(at - tumour) < 16 ? 40 : value_at(phantom.moving, at);
  });
  const HostVolume labels = download(segment_lungs(upload(device(), scan)));
  EXPECT_EQ(value_at(labels, tumour), left_lung);
  EXPECT_EQ(value_at(labels, {-30, -30, 46}), right_lung);
  EXPECT_EQ(value_at(labels, {30, -30, 46}), left_lung);
  EXPECT_EQ(value_at(labels, {20, -30, -35}), 0) << "the heart";
  EXPECT_EQ(value_at(labels, {-60, -10, -80}), 0) << "under the diaphragm";
}

}  // namespace
}  // namespace fieldwalk::image
