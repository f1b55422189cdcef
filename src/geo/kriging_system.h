#pragma once

#include <optional>

#include "geo/blocks.h"
#include "geo/samples.h"
#include "geo/variogram.h"
#include "spatial/search.h"

namespace fieldwalk::geo {

struct Search {
  std::optional<Ellipsoid>
      ellipsoid;  ///< Without one, the search has no limit, and the shape of the longest structure.
  int least = 1, most = 24;
};

struct Estimates {
  Buffer<double> values, variances;  ///< NaN where there are too few samples.
  Buffer<float> samples;
};

/// Both are interleaved with `k` for each target, nearest first. Missing samples have the index -1.
struct Weights {
  int k;
  Buffer<int> samples;
  Buffer<float> weights;
};

struct KrigingArgs;

/// Samples and their model on a device, ready to krige any targets.
class KrigingSystem {
 public:
  KrigingSystem(Device& device, Monitor& monitor, const Samples& samples, const Variogram& variogram,
                const Search& search);

  /// Of the blocks with these centres. With a mean it is simple kriging, and otherwise ordinary.
  Estimates estimate(const Buffer<Vec3d>& centres, const BlockGrid& grid, std::optional<double> mean) const;

  /// For simple kriging of points.
  Weights weigh(const Buffer<Vec3d>& points) const;

  Index bytes_per_target() const { return 96 + Index{16} * most_; }
  const Buffer<Vec3d>& positions() const { return positions_; }
  const Buffer<double>& values() const { return values_; }

 private:
  Buffer<int> search(const Buffer<Vec3d>& targets) const;
  void solve(KrigingArgs args, const std::vector<Vec3d>& target_points, const Buffer<Vec3d>& targets, Weights& weights,
             Estimates& estimates) const;

  Device& device_;
  Monitor& monitor_;
  Variogram variogram_;
  int least_, most_;
  double reach_;
  Buffer<CovarianceTerm> terms_;
  Buffer<Vec3d> positions_;
  Buffer<double> values_;
  EllipsoidSearch search_;
};

}  // namespace fieldwalk::geo
