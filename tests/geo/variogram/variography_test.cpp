// Experimental variograms against all pairs, and the fit against the models of simulated fields.
#include "base/statistics.h"
#include "geo/small_deposit.h"
#include "geo/variogram/variogram_fit.h"

namespace fieldwalk::geo {
namespace {

ON_EVERY_DEVICE(Variography);

/// Checks one bin against all the ordered pairs that `holds(i, j, lag)`, each of which it has `times` times.
template <class Holds>
void expect_pairs(const Lag& bin, const Samples& samples, double times, const Holds& holds) {
  double pairs = 0;
  double distances = 0;
  double squares = 0;
  for (Index i = 0; i < samples.size(); ++i) {
    for (Index j = 0; j < samples.size(); ++j) {
      if (i == j || !holds(i, j, samples.positions[j] - samples.positions[i])) continue;
      ++pairs;
      distances += length(samples.positions[j] - samples.positions[i]);
      squares += std::pow(samples.values()[j] - samples.values()[i], 2);
    }
  }
  ASSERT_EQ(bin.pairs * times, pairs);
  EXPECT_THAT(bin.distance, testing::NanSensitiveDoubleNear(distances / pairs, 1e-9));
  EXPECT_THAT(bin.gammas[1], testing::NanSensitiveDoubleNear(squares / pairs / 2, 1e-9));
}

TEST_P(Variography, EveryKindOfBinMatchesAllPairs) {
  Samples samples = scattered(250, 60);
  for (int i = 0; i < 250; ++i) samples.holes.push_back(std::to_string(i % 11));
  const Samples two = samples.with({std::vector<double>(250), samples.values()});
  const std::vector<Lag> cones = directional_variograms(device(), two, {8, 4}, {{}, {70, -20, 30, 9}});
  const std::vector<Lag> down_hole = down_hole_variogram(device(), two, {8, 4});
  for (int k = 0; k <= 4; ++k) {
    const auto is_in_lag = [&](Vec3d lag) { return length(lag) > 8 * (k - 0.5) && length(lag) <= 8 * (k + 0.5); };
    expect_pairs(cones[k], samples, 2, [&](Index, Index, Vec3d lag) { return is_in_lag(lag); });
    expect_pairs(down_hole[k], samples, 2,
                 [&](Index i, Index j, Vec3d lag) { return is_in_lag(lag) && i % 11 == j % 11; });
    expect_pairs(cones[5 + k], samples, 1, [&](Index, Index, Vec3d lag) {
      const Vec3d axis = direction_of(70, -20);
      return is_in_lag(lag) && std::acos(dot(lag, axis) / length(lag)) <= radians(30) && length(cross(lag, axis)) <= 9;
    });
  }
  const std::vector<Lag> map = variogram_map(device(), two, {8, 2});
  for (int cell = 0; cell < 25; ++cell) {
    expect_pairs(map[cell], samples, cell == 12 ? 2 : 1, [&](Index, Index, Vec3d lag) {
      return largest_component(fabs(lag - to_vec3d(unravel(cell, {5, 5, 1}) - ints3(2, 2, 0)) * 8.0)) < 4;
    });
  }
}

TEST_P(Variography, AStrideTakesItsShareOfThePairsWithoutBias) {
  const Samples samples = scattered(3000, 60);
  const std::vector<Lag> all = directional_variograms(device(), samples, {8, 4}, {{}});
  const std::vector<Lag> some = directional_variograms(device(), samples, {8, 4, 3}, {{}});
  for (int k = 1; k <= 4; ++k) {
    EXPECT_NEAR(some[k].pairs / all[k].pairs, 1.0 / 3, 0.01);
    EXPECT_NEAR(some[k].gammas[0] / all[k].gammas[0], 1, 0.1);
  }
  EXPECT_EQ(stride_for(scattered(20'000, 60), {20, 15}), 1);
  EXPECT_EQ(stride_for(scattered(190'000, 60), {20, 15}), 48) << "1.8e10 pairs, for 3.8e8";
  EXPECT_EQ(stride_for(scattered(190'000, 60), {0.1, 15}), 1);
}

TEST(Orientation, AnglesComeBackFromTheirAxes) {
  for (const Vec3d angles : {vec3d(60, -15, 20), vec3d(170, 70, -80), vec3d(0, 0, 0)}) {
    const Matrix3 axes = axes_of(angles);
    EXPECT_LT(length(angles_of(axes.x, -axes.y) - angles), 1e-9);
  }
  EXPECT_LT(length(multiply(grid_axes({90, 0, 0}), {1, 2, 3}) - vec3d(2, -1, 3)), 1e-12);
}

Samples drill(Device& device, const Variogram& truth, const BlockGrid& grid, int stride) {
  BlockModel model = all_blocks(grid);
  std::erase_if(model.cells,
                [&](int cell) { return philox(1, cell % (grid.count.x * grid.count.y), 0).a % stride != 0; });
  Samples samples;
  samples.values() =
      realise(device, samples_at({mine - 1e5}, {0}), {{0}}, model, {{truth}, {}, {.realisations = 1}})[0];
  for (const int cell : model.cells) samples.positions.push_back(grid.centre(cell));
  return samples;
}

/// By likelihood, and by least squares.
std::array<Variogram, 2> both_fits(Device& device, const Samples& samples, bool is_2d) {
  const FitSettings settings{mean(samples.values()), variance_of(samples.values()), is_2d};
  Monitor monitor;
  return {fit_likelihood(device, monitor, samples, settings),
          fit_least_squares(bin_for_fitting(device, samples), 0, settings)};
}

/// Compares the axes, and the correlations along them.
void expect_same_continuity(const Variogram& fitted, const Variogram& truth, int dimensions) {
  EXPECT_NEAR(fitted.sill(), truth.sill(), 0.15 * truth.sill());
  EXPECT_NEAR(fitted.nugget() / fitted.sill(), truth.nugget() / truth.sill(), 0.1);
  const Ellipsoid ranges = truth.longest_ranges();
  const Matrix3 axes = axes_of(ranges.angles);
  const Matrix3 fitted_axes = axes_of(fitted.anisotropy().angles);
  for (int axis = 0; axis < dimensions; ++axis) {
    EXPECT_GT(fabs(dot(component(axes, axis), component(fitted_axes, axis))), std::cos(radians(10))) << axis;
    for (const double fraction : {0.2, 0.5, 1.0}) {
      const Vec3d lag = component(axes, axis) * component(ranges.radii, axis) * fraction;
      EXPECT_NEAR(covariance(fitted.terms(), lag) / fitted.sill(), covariance(truth.terms(), lag) / truth.sill(), 0.1)
          << axis << ' ' << fraction;
    }
  }
}

TEST_P(Variography, RecoversANestedAnisotropyInPlan) {
  const Vec3d angles{125, 0, 0};
  const Variogram truth{0.6,
                        {{model_spherical, 1.2, {{18, 6, 1}, angles}}, {model_spherical, 1.2, {{90, 30, 1}, angles}}}};
  for (const Variogram& fitted :
       both_fits(device(), drill(device(), truth, {mine, {2, 2, 1}, {400, 400, 1}}, 16), true)) {
    EXPECT_EQ(fitted.structures.size(), 2);
    expect_same_continuity(fitted, truth, 2);
  }
}

TEST_P(Variography, RecoversADippingAnisotropyFromVerticalHoles) {
  const Variogram truth{0.2, {{model_exponential, 0.8, {{200, 90, 30}, tilt}}}};
  for (const Variogram& fitted :
       both_fits(device(), drill(device(), truth, {mine, {5, 5, 5}, {160, 160, 50}}, 80), false))
    expect_same_continuity(fitted, truth, 3);
}

TEST_P(Variography, AHoleThatIsEnteredTwiceDoesNotRemoveTheNugget) {
  Samples samples =
      drill(device(), {0.4, {{model_spherical, 0.6, {{80, 80, 30}}}}}, {mine, {10, 10, 2}, {20, 20, 30}}, 12);
  for (Index i = 0, count = samples.size(); i < count; i += 3) {
    samples.positions.push_back(samples.positions[i] + 0.01);
    samples.values().push_back(samples.values()[i]);
  }
  const Variogram fitted = fit_likelihood(device(), monitor, samples, {0, 1});
  EXPECT_NEAR(fitted.nugget(), 0.4, 0.08);
  EXPECT_EQ(fitted.structures.size(), 1);
}

TEST(Anisotropy, IsTheSharedShapeOrAMeanThatNoZonalStructureRules) {
  const Variogram alike{0,
                        {{model_spherical, 1, {{60, 30, 15}, tilt}}, {model_exponential, 1, {{600, 300, 150}, tilt}}}};
  EXPECT_EQ(alike.anisotropy().radii, vec3d(600, 300, 150));
  const Ellipsoid mean =
      Variogram{0, {{model_spherical, 1, {{9, 9, 9}}}, {model_spherical, 1, {{160, 40, 10}, tilt}}}}.anisotropy();
  EXPECT_LT(length(mean.radii - vec3d(4, 2, 1)) + length(mean.angles - tilt), 1e-9);
  const Ellipsoid zonal =
      Variogram{0, {{model_spherical, 0.9, {{60, 60, 1}}}, {model_spherical, 0.1, {{1e9, 60, 1}}}}}.anisotropy();
  EXPECT_LT(zonal.radii.x / zonal.radii.y, 2);
}

}  // namespace
}  // namespace fieldwalk::geo
