#include "compute/random.h"

#include <numbers>

#include "support/testing.h"

namespace fieldwalk {
namespace {

// The known answers that Philox's authors publish with Random123.
TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_THAT(philox(0, 0, 0), testing::FieldsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e),
              testing::FieldsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Philox, NormalsHaveGaussianMoments) {
  constexpr int count = 400000;
  RandomStream random(1);
  std::array<double, 5> moments{};
  for (int i = 0; i < count; ++i) {
    const double value = random.normal();
    for (int power = 1; power <= 4; ++power) moments[power] += std::pow(value, power) / count;
  }
  EXPECT_NEAR(moments[1], 0, 0.005);
  EXPECT_NEAR(moments[2], 1, 0.01);
  EXPECT_NEAR(moments[4], 3, 0.06);
}

TEST(CpuPrelude, VectorisedFunctionsMatchLibm) {
  RandomStream random(2);
  for (int i = 0; i < 10000; ++i) {
    const Uint32 angle = random.bits().a;
    ASSERT_NEAR(cos_turns(angle), std::cos(angle * 0x1p-31 * std::numbers::pi), 4e-7);
    const double x = random.uniform(0, 40);
    ASSERT_NEAR(exp_negative(x) / std::exp(-x), 1, 2e-15);
  }
}

}  // namespace
}  // namespace fieldwalk
