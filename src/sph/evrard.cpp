#include "sph/evrard.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "base/maths.shared.h"

namespace fieldwalk::sph {

Particles evrard_sphere(Index count) {
  if (count < 1 || count > 1'000'000'000)
    throw InputError("the count of particles is {}, but must be from 1 to 1e9", count);
  // The lattice points nearest to the origin are stretched from a uniform ball to the density wanted.
  const double radius = cbrt(static_cast<double>(count) / (4 * FW_PI / 3));
  const int reach = static_cast<int>(radius) + 2;
  Particles sphere{.counts = {count}};
  HostArray<Vec3d>& points = sphere.positions;
  for (int z = -reach; z < reach; ++z) {
    for (int y = -reach; y < reach; ++y) {
      for (int x = -reach; x < reach; ++x) {
        const Vec3d point = vec3d(x, y, z) + 0.5;
        if (length(point) < radius + 1) points.push_back(point);
      }
    }
  }
  // Opposite points rank together, so that a last shell that is partly filled stays balanced.
  const auto rank = [](Vec3d p) {
    return std::tuple{dot(p, p), p.x * p.y, p.y * p.z, p.z * p.x, fabs(p.x), fabs(p.y), p.x};
  };
  std::ranges::nth_element(points, points.begin() + count - 1, {}, rank);
  points.resize(count);
  std::ranges::sort(points, {}, [](Vec3d p) { return std::tuple{p.z, p.y, p.x}; });
  for (Vec3d& point : points) point *= sqrt(length(point) / radius) / radius;

  sphere.velocities.assign(count, {0, 0, 0});
  sphere.masses.assign(count, 1 / static_cast<double>(count));
  sphere.internal_energies.assign(count, 0.05);
  sphere.ids.resize(count);
  std::iota(sphere.ids.begin(), sphere.ids.end(), 1);
  return sphere;
}

}  // namespace fieldwalk::sph
