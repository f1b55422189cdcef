#include "grid/field.h"

#include "grid/smooth.h"
#include "grid/warp.h"
#include "support/grids.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(Fields);

const Grid& grid() {
  static const Grid grid = oblique_grid({41, 35, 29}, {1, -1.25, 1.5});
  return grid;
}

TEST_P(Fields, CompositionAppliesTheFirstFieldFirstAndExtendsTheBorder) {
  const auto stretch = [](Vec3d p) { return Vec3d{0.2 * p.x, 0, 0}; };
  const auto shift = [](Vec3d /*p*/) { return Vec3d{3, -1, 2}; };
  const Field stretching = upload(device(), tabulate_field(grid(), stretch));
  const Field shifting = upload(device(), tabulate_field(upright_grid({4, 4, 4}, 2), shift));
  EXPECT_LT(largest_error(download(compose(stretching, shifting)), [&](Vec3d p) { return stretch(p) + shift(p); }),
            1e-4);
  EXPECT_LT(
      largest_error(download(compose(shifting, stretching)), [&](Vec3d p) { return shift(p) + stretch(p + shift(p)); }),
      1e-4);
}

TEST_P(Fields, TheFlowOfASpinIsARotation) {
  const Field spin = upload(device(), tabulate_field(grid(), [](Vec3d p) { return Vec3d{-p.y, p.x, 0} * 0.5; }));
  const auto rotation = [](Vec3d p) {
    return Vec3d{-p.y, p.x, 0} * std::sin(0.5) + Vec3d{p.x, p.y, 0} * (std::cos(0.5) - 1);
  };
  EXPECT_LT(largest_error(download(exponentiate(spin)), rotation, 15), 0.07);
}

TEST_P(Fields, InverseAndJacobianOfAStrongLinearMap) {
  const Matrix3 map{{2.4, 0.3, 0}, {-0.2, 0.7, 0.1}, {0, 0.4, 1.1}};
  const Field field = upload(device(), tabulate_field(grid(), [&](Vec3d p) { return multiply(map, p) - p; }));
  EXPECT_LT(largest_error(download(invert(field, upright_grid({9, 9, 9}, 1.5))),
                          [&](Vec3d p) { return multiply(inverse(map), p) - p; }),
            3e-3);
  EXPECT_THAT(jacobian(field).values.download(), testing::Each(testing::FloatNear(determinant(map), 1e-4)));
}

// A cosine with no slope at the borders is an eigenvector of the discrete Laplacian.
TEST_P(Fields, AFieldFollowedByAMapMovesPointsByBoth) {
  const Affine map{{{0.9, 0.3, 0}, {-0.2, 1.1, 0.1}, {0, 0.4, 1}}, {5, -7, 100}};
  const auto bend = [](Vec3d p) { return Vec3d{std::sin(p.y / 9), 2, 0.1 * p.x}; };
  EXPECT_LT(largest_error(download(followed_by(upload(device(), tabulate_field(grid(), bend)), map)),
                          [&](Vec3d p) { return apply(map, p + bend(p)) - p; }),
            1e-4);
}

TEST_P(Fields, UnfoldingMendsAFoldAndLeavesTheRest) {
  const auto poke = [](Vec3d p) { return Vec3d{9 * exp(-dot(p, p) / 20), 0.2 * p.y, 0}; };
  const HostField folded = tabulate_field(grid(), poke);
  Field field = upload(device(), folded);
  ASSERT_LT(std::ranges::min(jacobian(field).values.download()), 0);
  EXPECT_FALSE(unfold(field, 0.1f, 1));
  EXPECT_TRUE(unfold(field, 0.1f, 200));
  EXPECT_GE(std::ranges::min(jacobian(field).values.download()), 0.1);
  const HostField mended = download(field);
  EXPECT_GT(vector_at(mended, {}).x, 3);
  EXPECT_TRUE(vector_at(mended, {-12, 9, 3}) == vector_at(folded, {-12, 9, 3}));
}

TEST_P(Fields, RefiningAnAxisAtATimeIsTrilinear) {
  const HostField coarse =
      tabulate_field(grid().resized({9, 7, 5}), [](Vec3d p) { return p * p * std::sin(p.x + p.z) / 100.0; });
  const Grid fine = grid().window({-3, 2, -1}, {50, 30, 33});
  EXPECT_LT(
      largest_error(download(resample(upload(device(), coarse), fine)), [&](Vec3d p) { return vector_at(coarse, p); }),
      1e-4);
}

TEST_P(Fields, ClosingFillsWhatABallCannotEnter) {
  const Grid cells = upright_grid({60, 60, 60}, 1);
  const auto is_solid = [](Vec3d p) {
    return largest_component(fabs(p)) < 20 && length(p - vec3d(18, 0, 0)) > 4 && length(p + vec3d(20, 0, 0)) > 12;
  };
  const HostVolume closed = download(close_mask(upload(device(), tabulate_volume(cells, is_solid)), 7));
  EXPECT_EQ(value_at(closed, {16.5, 0.5, 0.5}), 1) << "the small hollow";
  EXPECT_EQ(value_at(closed, {-11.5, 0.5, 0.5}), 0) << "the large hollow";
  EXPECT_EQ(value_at(closed, {19.5, 19.5, 19.5}), 1) << "a corner";
  EXPECT_EQ(value_at(closed, {0.5, 20.5, 0.5}), 0) << "beyond a face";
}

TEST_P(Fields, DiffusionDampsACosineByItsEigenvalue) {
  const double time = 2;
  for (int axis = 0; axis < 3; ++axis) {
    const double wavenumber = 3 * M_PI / component(grid().size, axis);
    const auto mode = [&](Vec3d p) {
      const Vec3d index = apply(grid().to_index(), p);
      return Vec3d{1, -2, 3} * std::cos(wavenumber * (component(index, axis) + 0.5));
    };
    const Vec3d spacing = grid().spacing();
    const double eigenvalue = (2 - 2 * std::cos(wavenumber)) / std::pow(component(spacing, axis), 2);
    const double factor = (2 + 1 / (1 + 3 * time * eigenvalue)) / 3;
    const Field diffused = Diffusion(device(), grid(), time)(upload(device(), tabulate_field(grid(), mode)));
    EXPECT_LT(largest_error(download(diffused), [&](Vec3d p) { return mode(p) * factor; }), 1e-4);
  }
}

TEST_P(Fields, SmoothingAddsItsVarianceToAParabola) {
  const auto parabola = [](Vec3d p) { return p.x * p.x + p.z * p.z; };
  const HostVolume smoothed =
      download(smooth(upload(device(), tabulate_volume(upright_grid({21, 5, 21}, 1), parabola)), {2, 1, 1}));
  EXPECT_NEAR(value_at(smoothed, {1, 0, 2}), 5 + 4 + 1, 0.1);
}

TEST_P(Fields, SmoothingIsTheSumOverTapsInShortRowsAndLongOnes) {
  for (const int width : {5, 32, 45, 110}) {
    const Grid grid = upright_grid({width, 6, 4}, 1);
    const HostVolume image = tabulate_volume(grid, [](Vec3d p) { return std::sin(p.x * p.x + 2 * p.y + 3 * p.z); });
    for (const Int3 axis : {ints3(1, 0, 0), ints3(0, 1, 0), ints3(0, 0, 1)}) {
      const HostVolume expected = tabulate_volume(grid, [&](Vec3d p) {
        double sum = 0, total = 0;
        for (int step = -6; step <= 6; ++step) {
          sum += exp(-step * step / 8.0) * value_at(image, p + to_vec3d(axis * step));
          total += exp(-step * step / 8.0);
        }
        return sum / total;
      });
      EXPECT_THAT(smooth(upload(device(), image), to_vec3d(axis * 2)).values.download(),
                  testing::Pointwise(testing::FloatNear(1e-5f), expected.values));
    }
  }
}

TEST_P(Fields, ShrinkingAnAxisAtATimeIsSmoothingAndThenResampling) {
  const Grid grid = oblique_grid({60, 42, 21}, {1, -1, 2});
  const Volume image = upload(device(), tabulate_volume(grid, [](Vec3d p) { return std::sin(p.x + p.y * p.z / 9); }));
  const Grid coarse = grid.window({-3, 4, 2}, {60, 30, 17}).resized({20, 15, 17});
  EXPECT_THAT(shrink(image, coarse).values.download(),
              testing::Pointwise(testing::FloatNear(1e-4f),
                                 resample(smooth(image, {sqrt(8.0) / 2, sqrt(3.0) / 2, 0}), coarse).values.download()));
}

TEST_P(Fields, AGridTooLongForALaunchIsRefusedAndNotCutShort) {
  const Field still = zero_field(device(), {{2, 2, 70'000}, translation({})});
  if (GetParam() == "cuda") {
    EXPECT_THAT([&] { jacobian(still); }, is_refused("too long"));
  } else {
    EXPECT_THAT(jacobian(still).values.download(), testing::Each(1.0f));
  }
}

}  // namespace
}  // namespace fieldwalk
