// A covariance matrix in Vecchia's approximation (Vecchia 1988). The points are taken from
// coarse to fine, and each is kriged from its nearest among those before it. With the weights B and the kriging
// deviations D, the covariance is (I - B)^-1 D^2 (I - B')^-1. So it and its inverse cost a few operations a point.
//
// A vector holds each point's quads side by side, in the order in which the points were given. There are at most as
// many as lanes.
#pragma once

#include "geo/kriging/kriging_system.h"

namespace fieldwalk::geo {

class VecchiaCovariance {
 public:
  /// The points are the samples, and then the others.
  VecchiaCovariance(Device& device, Monitor& monitor, const std::vector<Vec3d>& samples,
                    const std::vector<Vec3d>& others, const Variogram& variogram, int neighbours);

  Index size() const { return deviations_.size(); }

  /// Turns white noise into a field with this covariance.
  void colour(Buffer<Vec4>& vectors) const;

  void multiply(Buffer<Vec4>& vectors) const;
  Buffer<Vec4> solve(const Buffer<Vec4>& vectors) const;

 private:
  /// A sparse matrix, by rows.
  struct Rows {
    Buffer<int> starts, columns;
    Buffer<float> weights;
  };

  void substitute(const Rows& rows, bool is_forward, int power, Buffer<Vec4>& vectors) const;

  Rows weights_, transposed_;
  Buffer<float> deviations_;
  Buffer<int> by_level_;  ///< A point's level is one more than the highest of its neighbours'.
  std::vector<int> level_starts_;
};

}  // namespace fieldwalk::geo
