// Mutual information (MI; Viola and Wells 1997, Maes and others 1997), as the likelihood of the fixed values given the
// warped ones. Each step estimates their joint density by a histogram with a Parzen window, and holds it still.
#include <Eigen/Core>

#include "image/metric/metric.h"
#include "image/metric/mi.kernel.h"

namespace fieldwalk::image {
namespace {

/// A row for each fixed value, and a column for each warped one.
using Bins = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Bins joint_histogram(const Level& fixed, const Volume& warped) {
  constexpr double enough_voxels = 1e5;
  const Grid& grid = fixed.grid();
  const int stride =
      max(1, static_cast<int>(std::pow(static_cast<double>(grid.voxels()) / enough_voxels, 1.0 / dimensions_of(grid))));
  const auto groups = static_cast<int>(clamp<Index>(grid.voxels() / 1000, 1, 256));
  auto counts = Buffer<float>::zeros(fixed.device(), Index{histogram_bins} * groups);
  in_tiles({grid}, {reading(fixed.features.front()), reading(warped), reading(fixed.region)},
           [&](const Tile& tile, auto&... volumes) {
             launch(fixed.device(), count_value_pairs, groups, groups, tile.size, tile.first, stride, volumes...,
                    counts);
           });
  return Eigen::Map<const Bins>(reduce_rows(counts, Reduction::sum, histogram_bins).data(), histogram_side,
                                histogram_side);
}

std::vector<float> likelihood_table(const Bins& counts) {
  // Few voxels need a wider window. The rule is Scott's, for two variables.
  const double total = counts.sum() + 1;
  const double width = max(1.0, 5 * std::pow(total, -1.0 / 6));
  const Bins apart = Bins::NullaryExpr(histogram_side, histogram_side,
                                       [](Eigen::Index i, Eigen::Index j) { return static_cast<double>(j - i); });
  const Bins window = (-apart.square() / (2 * width * width)).exp();
  const Bins along_f = window.matrix().lazyProduct(counts.matrix());
  // The floor is for voxels that match nothing, which must not pull without limit.
  const Bins joint = Bins(along_f.matrix().lazyProduct(window.matrix())) + 1e-3 * total / int{histogram_bins};
  const Bins slope = along_f.matrix().lazyProduct((window * -apart / (width * width)).matrix()) * (histogram_side - 1);
  const Bins of_m = joint.colwise().sum().replicate(histogram_side, 1);
  const Bins score = slope / joint - slope.colwise().sum().replicate(histogram_side, 1) / of_m;
  const Bins information = (joint * score.square()).colwise().sum().replicate(histogram_side, 1) / of_m;
  const Bins prior = joint.rowwise().sum().replicate(1, histogram_side) / joint.sum();
  std::vector<float> table;
  for (const Bins& plane : {score, information, Bins(-(joint / of_m).log()), Bins(-prior.log())})
    table.insert(table.end(), plane.data(), plane.data() + histogram_bins);
  return table;
}

class MutualInformation final : public Metric {
 public:
  Channels features(const StageContext& /*context*/, LevelImage image) const override { return unit_range(image); }

  Buffer<CellSums> linearise(const Level& fixed, const WarpedChannel& channel) const override {
    const Volume warped = channel(0);
    Buffer<CellSums> sums(fixed.device(), fixed.nodes.voxels());
    fixed.on_cells(linearise_information, 0, warped,
                   upload(fixed.device(), likelihood_table(joint_histogram(fixed, warped))), sums);
    return sums;
  }

  const Metric& as_squared_differences() const override { return mind_metric(); }
};

}  // namespace

const Metric& mi_metric() {
  static const MutualInformation metric;
  return metric;
}

}  // namespace fieldwalk::image
