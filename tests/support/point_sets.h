// Point sets that are hard on a tree.
#pragma once

#include <vector>

#include "compute/random.h"

namespace fieldwalk {

enum class Layout { uniform, line, lattice, coincident, clustered, outliers, far_from_origin, count };

inline std::vector<Vec3d> make_points(Layout layout, int count, Uint64 seed) {
  RandomStream random(seed);
  std::vector<Vec3d> points(count);
  for (int i = 0; i < count; ++i) {
    const Vec3d p = random.in_unit_cube();
    switch (layout) {
      case Layout::line:
        points[i] = {p.x, 2 * p.x, 0.5};
        break;
      case Layout::lattice:
        points[i] = Vec3d{floor(5 * p.x), floor(5 * p.y), floor(5 * p.z)} / 4.0;
        break;
      case Layout::coincident:
        points[i] = i % 8 == 7 ? p : Vec3d{0.25, 0.5, 0.75};
        break;
      case Layout::clustered:
        points[i] = p * std::pow(10.0, -30 * random.uniform());
        break;
      case Layout::outliers:
        points[i] = i < 2 ? p * (i == 0 ? 1e9 : -1e18) : p;
        break;
      case Layout::far_from_origin:
        points[i] = p + Vec3d{2e9, -4e8, 1e3};
        break;
      default:
        points[i] = p;
    }
  }
  return points;
}

}  // namespace fieldwalk
