// Axis-aligned bounding boxes.
#pragma once

#include <limits>

#include "base/vector.h"

namespace fieldwalk {

/// An axis-aligned box, empty until it takes a point.
struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Vec3d low{far, far, far};
  Vec3d high{-far, -far, -far};

  void include(Vec3d point) { *this = {min(low, point), max(high, point)}; }
  Vec3d sides() const { return high - low; }
  Vec3d centre() const { return (low + high) / 2.0; }
  double longest_side() const { return largest_component(sides()); }

  template <class Points>
  static Box around(const Points& points) {
    Box box;
    for (const Vec3d& point : points) box.include(point);
    return box;
  }
};

}  // namespace fieldwalk
