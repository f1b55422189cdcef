// Closest points for ICP, which asks about a few thousand queries again and again while they move a little. So each
// search starts from the last answer, and has a whole group of lanes, since a thread each would leave a GPU waiting.
#pragma once

#include "base/affine.h"
#include "compute/buffer.h"

namespace fieldwalk::image {

/// Two levels of boxes around runs of consecutive points, in single precision. Any order is right, but only one that
/// keeps neighbours together, as Morton's does, is fast. Making it needs no sort, and does not wait for the device.
class ClosestPoints {
 public:
  ClosestPoints() = default;

  /// There must be a point. They are held as offsets from `centre`.
  ClosestPoints(const Buffer<Vec3d>& points, Vec3d centre);

  Vec3d centre() const { return centre_; }

  /// Gives each query, where `map` takes it, the index of its closest point. `closest` is empty, or holds guesses.
  void find(const Buffer<Vec3d>& queries, const Affine& map, Buffer<int>& closest) const;

 private:
  Vec3d centre_{};
  int count_ = 0;
  Buffer<float> points_, small_boxes_, large_boxes_;
};

}  // namespace fieldwalk::image
