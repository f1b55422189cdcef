// The table of metrics, and each metric against a closed form, brute force or an invariance.
#include "image/metric/metric.h"

#include <numbers>

#include "compute/random.h"
#include "grid/tabulate.h"
#include "image/metric/lncc.kernel.h"
#include "support/testing.h"

namespace fieldwalk::image {
namespace {

ON_EVERY_DEVICE(Metrics);

TEST(MetricTable, RefusesAnUnknownNameAndListsTheOthers) {
  EXPECT_EQ(&metric_named("ssd"), &ssd_metric());
  EXPECT_THAT([] { metric_named("best"); }, is_refused("'best'", "normalised_ssd"));
}

TEST_P(Metrics, LocalNormalisationGivesAFineRippleUnitVarianceWhateverItsGainAndRamp) {
  const Grid grid{{48, 8, 8}, {identity, {}}};
  const auto ripple = [](Vec3d at) { return std::sin(2 * std::numbers::pi * at.x / 3); };
  const Settings settings;
  for (const double gain : {5, 700}) {
    const HostVolume scan = tabulate_volume(grid, [&](Vec3d at) { return gain * ripple(at) + 3 * at.x - 900; });
    const Channels features = normalised_ssd_metric().features({device(), monitor, settings},
                                                               {upload(device(), scan), 1, {0, 0, 0}, identity});
    const HostVolume normalised = download(features.at(0));
    for (int x = 18; x < 30; ++x)
      EXPECT_NEAR(value_at(normalised, vec3d(x, 4, 4)), std::numbers::sqrt2 * ripple(vec3d(x, 4, 4)), 0.02) << x;
  }
}

const Grid box{{24, 24, 24}, {identity, {}}};

/// From 0 to 1, and flat at the box's border.
double blobs(Vec3d at) {
  const Vec3d centred = (at - 11.5) / 6.0;
  return 0.5 + 0.45 * exp(-dot(centred, centred)) * std::sin(at.x / 2.5 + std::sin(at.y / 4) + at.z / 5);
}

Level level_of(Device& device, const HostVolume& fixed) {
  return {{1, 3},
          one_channel(upload(device, fixed)),
          upload(device, tabulate_volume(box, [](Vec3d /*at*/) { return 1; })),
          box.coarsened(3)};
}

Buffer<CellSums> compared(Device& device, const Metric& metric, const HostVolume& fixed, const HostVolume& moving) {
  return metric.linearise(level_of(device, fixed), [&](std::size_t /*channel*/) { return upload(device, moving); });
}

/// The sum over the windows of log(1.15 - r). A window is a cell of 3 voxels a side, and 0.3 of each neighbour.
double lncc_cost(const HostVolume& fixed, const HostVolume& moving) {
  const Grid cells = box.coarsened(3);
  double cost = 0;
  for (Index cell = 0; cell < cells.voxels(); ++cell) {
    double n = 0, f = 0, m = 0, ff = 0, mm = 0, fm = 0;
    for (Index i = 0; i < box.voxels(); ++i) {
      const Vec3d apart = fabs(to_vec3d(box.voxel(i) / 3 - cells.voxel(cell)));
      if (largest_component(apart) > 1) continue;
      const double weight = std::pow(0.3, apart.x + apart.y + apart.z);
      const double own = fixed.values[i];
      const double other = moving.values[i];
      n += weight;
      f += weight * own;
      m += weight * other;
      ff += weight * own * own;
      mm += weight * other * other;
      fm += weight * own * other;
    }
    cost +=
        log(1.15 - (fm / n - f * m / n / n) / sqrt((ff / n - f * f / n / n + 4e-4) * (mm / n - m * m / n / n + 4e-4)));
  }
  return cost;
}

TEST_P(Metrics, TheDescentOfLnccIsTheSlopeOfItsCost) {
  const auto pair_at = [](double shift) {
    return std::pair(
        tabulate_volume(box, [&](Vec3d at) { return blobs(at - vec3d(shift / 2, 0, 0)); }),
        tabulate_volume(box, [&](Vec3d at) { return std::pow(blobs(at + vec3d(shift / 2 - 0.8, 0.3, 0)), 2); }));
  };
  const double slope = (std::apply(lncc_cost, pair_at(0.01)) - std::apply(lncc_cost, pair_at(-0.01))) / 0.02;
  const auto [fixed, moving] = pair_at(0);
  double descent = 0;
  for (const CellSums& cell : compared(device(), lncc_metric(), fixed, moving).download()) descent += cell.descent.x;
  EXPECT_NEAR(descent / -slope, 1, 0.08) << "central differences miss a few percent of this gradient";
}

/// The count, f m and the x of the descent over each cell, for rates that cross by the cell's number.
std::vector<Vec3d> sums_of_cells(const HostVolume& fixed, const HostVolume& moving, const HostVolume& region,
                                 const Grid& nodes) {
  const Int3 size = fixed.grid.size;
  std::vector<Vec3d> sums(nodes.voxels());
  for (Index cell = 0; cell < nodes.voxels(); ++cell) {
    const CellBox own = cell_box({}, {nodes.size, size}, nodes.voxel(cell));
    FW_EACH_VOXEL_OF(own, voxel) {
      const Index i = voxel_index(size, voxel);
      const float f = fixed.values[i];
      const float m = moving.values[i];
      const Vec3 pull =
          index_gradient(moving.values.data(), size, voxel) * f - index_gradient(fixed.values.data(), size, voxel) * m;
      if (region.values[i] == 0 || std::isnan(m)) continue;
      sums[cell] +=
          vec3d(1, f * m, is_finite(pull) ? 0.5 * static_cast<double>(cell % 7) * pull.x : 0) * double{own.per_voxel};
    }
  }
  return sums;
}

TEST_P(Metrics, StripsOfUnevenCellsHaveTheSumsOfTheirVoxels) {
  for (const int width : {19, 101}) {
    const Grid grid{{width, 11, 7}, {identity, {}}};
    const HostVolume fixed = tabulate_volume(grid, [](Vec3d at) { return std::sin(at.x + at.y * at.z); });
    const HostVolume moving =
        tabulate_volume(grid, [](Vec3d at) { return at.x == at.y ? NAN : std::cos(at.x * at.z); });
    const HostVolume region = tabulate_volume(grid, [](Vec3d at) { return at.x + at.z < 30 || at.x > 88; });
    const Level level{{1, 3.3}, one_channel(upload(device(), fixed)), upload(device(), region), grid.coarsened(3.3)};
    const Index count = level.nodes.voxels();
    std::vector<float> rates(rate_rows * count);
    for (Index cell = 0; cell < count; ++cell) rates[rate_cross * count + cell] = static_cast<float>(cell % 7);
    Buffer<float> moments(device(), moment_rows * count);
    Buffer<CellSums> totals(device(), count);
    level.on_cells(sum_moments, 0, upload(device(), moving), moments);
    level.on_cells(linearise_correlation, 0, upload(device(), moving), upload(device(), rates),
                   Buffer<float>::zeros(device(), count), totals);
    const HostArray<float> rows = moments.download();
    const HostArray<CellSums> cells = totals.download();
    const std::vector<Vec3d> expected = sums_of_cells(fixed, moving, region, level.nodes);
    for (Index cell = 0; cell < count; ++cell) {
      const Vec3d found{rows[moment_count * count + cell], rows[moment_fm * count + cell], cells[cell].descent.x};
      ASSERT_LT(length(found - expected[cell]), 1e-5) << cell;
    }
  }
}

TEST_P(Metrics, MutualInformationLeavesTheEntropyThatTheOtherScanDoesNotExplain) {
  RandomStream random(1);
  const auto bits = [&] {
    HostVolume values{box, HostArray<float>(box.voxels())};
    for (float& value : values.values) value = static_cast<float>(0.2 + 0.2 * floor(random.uniform(0, 4)));
    return values;
  };
  const HostVolume fixed = bits();
  HostVolume half_told = fixed;
  for (float& value : half_told.values) value = value < 0.5 ? 0.9f : 0.1f;
  const auto information = [&](const HostVolume& moving) {
    double nats = 0;
    for (const CellSums& cell : compared(device(), mi_metric(), fixed, moving).download())
      nats += (cell.cost_if_unrelated - cell.cost) / 512;
    return nats;
  };
  EXPECT_NEAR(information(fixed), log(4), 0.05);
  EXPECT_NEAR(information(half_told), log(2), 0.05);
  EXPECT_NEAR(information(bits()), 0, 0.05);
}

TEST_P(Metrics, MindIgnoresAnInvertedContrastAndTheOrderOfAxes) {
  const Settings settings;
  const auto descriptor = [&](const Grid& grid, double gain) {
    const HostVolume scan = tabulate_volume(grid, [&](Vec3d at) { return gain * blobs(at); });
    return mind_metric().features({device(), monitor, settings},
                                  {upload(device(), scan), 1, {0, 0, fabs(gain)}, identity});
  };
  const Channels plain = descriptor(box, 1);
  const Channels other = descriptor({box.size, {{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}, {0, 23, 0}}}, -50);
  double size = 0;
  for (std::size_t channel = 0; channel < 6; ++channel) {
    const float own = value_at(download(plain.at(channel)), {10, 12, 13});
    EXPECT_NEAR(value_at(download(other.at(channel)), {10, 12, 13}), own, 1e-3);
    size += own * own / 6;
  }
  EXPECT_GT(size, 0.1);
}

}  // namespace
}  // namespace fieldwalk::image
