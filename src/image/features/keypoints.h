// Correspondences inside a mask, after corrField (Heinrich, Handels and Simpson 2015), with coupled convex
// optimisation in place of its tree.
#pragma once

#include "image/optimiser/pyramid.h"
#include "spatial/tree.h"

namespace fieldwalk::image {

/// Some hundreds of corners by Foerstner's operator, spread through the fixed mask. They are found and matched in the
/// first channel of the features.
class Keypoints {
 public:
  explicit Keypoints(const Level& level);

  const Buffer<Vec3d>& positions() const { return positions_; }

  /// For each keypoint, where in the fixed scan its partner appears once the moving scan is warped by `coarse`.
  Buffer<Vec3> match(Channels moving, const Field& coarse) const;

  /// Moves points of the fixed scan as the `k` keypoints nearest to them move.
  Buffer<Vec3d> follow(const Buffer<Vec3d>& points, const Buffer<Vec3>& matches, int k) const;

 private:
  Buffer<float> costs_against(const Volume& warped) const;

  Volume features_;  ///< With room for the search on every side.
  Buffer<Int3> voxels_;
  Buffer<Vec3d> positions_;
  Tree tree_;
};

}  // namespace fieldwalk::image
