// fieldwalk/image.h and fieldwalk/spline.h, as a user's program calls them.
#include <cmath>

#include "support/api.h"

namespace fieldwalk {
namespace {

using testing::HasSubstr;

ON_EVERY_DEVICE_AS(ImageApi, ApiTest);

constexpr int side = 24;
const Geometry lattice{{side, side, side}, {{{4, 0, 0, -46}, {0, 4, 0, -46}, {0, 0, 4, -46}}}};

/// A textured ellipsoid, which is its own mask. Moving it moves its grid.
class Organ {
 public:
  Organ() {
    for (int k = 0; k < side; ++k) {
      for (int j = 0; j < side; ++j) {
        for (int i = 0; i < side; ++i) {
          const bool is_inside = std::hypot((i - 11.5) / 9, (j - 11.5) / 7, (k - 11.5) / 5.5) < 1;
          voxels_.push_back(is_inside ? 100 + 25 * (std::sin(i * 0.9) + std::sin(j * 0.8) + std::sin(k * 0.7)) : 0);
        }
      }
    }
  }

  image::Image at(double x) const {
    Geometry geometry = lattice;
    geometry.affine[0][3] += x;
    return {Array(voxels_.data(), {side, side, side}), geometry};
  }

 private:
  std::vector<double> voxels_;
};

double shift_of_centre(const Device& device, const image::Image& field) {
  const std::vector<double> centre{0, 0, 0};
  return image::move_points(device, Array(centre, 3), field).to_vector<double>()[0];
}

TEST_P(ImageApi, OptionsInTheirReleasedOrderGiveAnAffineAndASavedResult) {
  const Organ organ;
  const image::Registration result(device(), organ.at(0), organ.at(12),
                                   {std::nullopt, std::nullopt, "accurate", "affine", 2, "", "mha"});
  const image::AffineTransform found = result.affine().value_or(image::AffineTransform{});
  EXPECT_NEAR(found.matrix[0][3], 12, 0.05);
  EXPECT_NEAR(found.matrix[1][1], 1, 0.005);
  EXPECT_THAT(image::warp(device(), organ.at(12), result.field(), "nearest").voxels.to_vector<double>(),
              testing::ContainerEq(organ.at(0).voxels.to_vector<double>()));
  EXPECT_THAT(result.summary(), HasSubstr(R"("smoothness": 2.0)"));
  result.save(folder / "out");
  EXPECT_NEAR(shift_of_centre(device(), image::read(folder / "out/inverse.mha")), -12, 0.05);
}

TEST_P(ImageApi, AnAffineInMemoryStartsIcp) {
  const Organ organ;
  const image::AffineTransform half_turn{{{{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}}}};
  const image::Registration result(device(), organ.at(0), organ.at(0),
                                   {.stop_after = "affine", .initial_transform = half_turn});
  EXPECT_NEAR(result.affine().value_or(image::AffineTransform{}).matrix[0][0], -1, 0.005);
}

TEST_P(ImageApi, AFieldInMemoryIsRefined) {
  const Organ organ;
  const std::vector<double> corners{0, 0, 0, 50, 0, 0, 0, 50, 0, 0, 0, 50};
  std::vector<double> moved = corners;
  for (std::size_t i = 0; i < moved.size(); i += 3) moved[i] += 10;
  const image::Image start{ThinPlateSpline(device(), Array(corners, 3), Array(moved, 3)).field(lattice), lattice};
  const image::Registration result(
      device(), organ.at(0), organ.at(12),
      {.fixed_mask = organ.at(0), .moving_mask = organ.at(12), .initial_transform = start});
  EXPECT_NEAR(shift_of_centre(device(), result.field()), 12, 0.3);
  EXPECT_FALSE(result.affine());
}

TEST_P(ImageApi, ATransformIsInvertedWrittenAndEvaluated) {
  const Organ organ;
  const image::AffineTransform shift{{{{1, 0, 0, 12}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
  image::write_transform(image::invert(device(), {shift}), folder / "back.tfm");
  const image::Chain back = image::read_transform(folder / "back.tfm");
  EXPECT_EQ(shift_of_centre(device(), std::get<image::Image>(image::compose(device(), back, lattice))), -12);
  const image::Evaluation scores(device(), back, {.fixed_mask = organ.at(12), .moving_mask = organ.at(0)});
  EXPECT_THAT(column(scores.labels(), "dice_after").numbers.to_vector<double>(), testing::ElementsAre(1));
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("one label")));
}

TEST_P(ImageApi, BadOptionsAreNamedAsFields) {
  const Organ organ;
  const auto with = [&](const image::RegistrationOptions& options) {
    return [&, options] { return image::Registration(device(), organ.at(0), organ.at(0), options); };
  };
  const auto stretch = [](double x) { return image::AffineTransform{{{{x, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}}; };
  EXPECT_THAT(with({.method = "best"}), is_refused("method is 'best'", "demons"));
  EXPECT_THAT(with({.format = ""}), is_refused("format must not be empty"));
  EXPECT_THAT(with({.smoothness = 0}), is_refused("smoothness is 0"));
  EXPECT_THAT(with({.initial_transform = stretch(-1)}), is_refused("initial_transform mirrors"));
  EXPECT_THAT(with({.initial_transform = stretch(NAN)}), is_refused("initial_transform", "finite"));
  EXPECT_THAT(with({.initial_transform = organ.at(0)}), is_refused("initial_transform has the shape"));
  EXPECT_THAT(with({.initial = "a.tfm", .initial_transform = stretch(1)}), is_refused("cannot be given with initial"));
}

}  // namespace
}  // namespace fieldwalk
