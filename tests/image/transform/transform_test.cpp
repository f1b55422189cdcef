// Each kind of transform against the same rotation, in closed form.
#include "image/transform/transform.h"

#include "grid/tabulate.h"
#include "image/transform/spline.h"
#include "support/testing.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(Transforms);

TEST_P(Transforms, AllGiveOneRotationAtPointsAndOnAGrid) {
  constexpr double angle = 0.2;
  const Affine turn{{{std::cos(angle), -std::sin(angle), 0}, {std::sin(angle), std::cos(angle), 0}, {0, 0, 1}}, {}};
  const Grid nodes = Grid{{1, 1, 1}, {diagonal({100, 100, 100}), {}}}.resized({50, 50, 4});
  const AffineTransform affine(turn);
  const ThinPlateSpline spline = ThinPlateSpline::of(turn);
  const auto field_of = [&](const Affine& map) {
    return upload(device(), tabulate_field(nodes, [&](Vec3d at) { return apply(map, at) - at; }));
  };
  const DenseTransform field(field_of(turn));
  const Affine half_turn{rotation_by({0, 0, angle / 2}), {}};
  const DenseTransform in_two_parts(field_of(half_turn), half_turn);

  const Vec3d point{20, -15, 3};
  for (const Transform* transform : std::array<const Transform*, 4>{&affine, &spline, &field, &in_two_parts}) {
    constexpr double tolerance = 1e-4;
    EXPECT_LT(length(transform->map(upload(device(), std::array{point})).read(0) - apply(turn, point)), tolerance);
    const HostField sampled = download(transform->displacements(device(), nodes.resized({21, 23, 5})));
    EXPECT_LT(length(point + vector_at(sampled, point) - apply(turn, point)), tolerance);
  }
}

}  // namespace
}  // namespace fieldwalk::image
