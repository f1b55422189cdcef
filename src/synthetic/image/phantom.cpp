#include "synthetic/image/phantom.h"

#include "base/box.h"
#include "compute/random.h"
#include "grid/tabulate.h"

namespace fieldwalk::image {
namespace {

/// Roughly the distance in mm outside an ellipsoid.
double beyond(Vec3d position, Vec3d centre, Vec3d radii) { return (length((position - centre) / radii) - 1) * radii.x; }

/// Negative in the lungs: two ellipsoids, less the diaphragm's domes and the heart.
double beyond_lungs(Vec3d position) {
  const Vec3d folded{fabs(position.x), position.y, position.z};
  const double dome = -beyond(folded, {60, -10, -135}, {75, 90, 70});
  const double heart = -beyond(position, {20, -30, -35}, {45, 40, 50});
  return max(beyond(folded, {66, 0, -15}, {54, 78, 125}), max(dome, heart));
}

double edge(double distance) { return clamp(0.5 - distance / 3, 0.0, 1.0); }

/// Draws a vessel, blurred by the voxels, into the volume fraction of blood.
void draw_vessel(HostVolume& blood, Vec3d from, Vec3d to, double radius) {
  const Grid& grid = blood.grid;
  const double width = std::hypot(radius, 0.8 * grid.spacing().x);
  const Int3 first = nearest_voxel(grid.size, to_vec3(apply(grid.to_index(), min(from, to) - 2.5 * width)));
  const Grid box = grid.window(
      first, nearest_voxel(grid.size, to_vec3(apply(grid.to_index(), max(from, to) + 2.5 * width))) - first + 1);
  for (Index i = 0; i < box.voxels(); ++i) {
    const Vec3d offset = box.position(box.voxel(i)) - from;
    const Vec3d across = offset - (to - from) * clamp(dot(offset, to - from) / dot(to - from, to - from), 0.0, 1.0);
    float& fraction = blood.values[voxel_index(grid.size, first + box.voxel(i))];
    fraction =
        max(fraction, static_cast<float>(std::pow(radius / width, 2) * exp(-dot(across, across) / (width * width))));
  }
}

/// Grows a tree that supplies the points, by halving them again and again (after Tawhai, Pullan and Hunter 2000).
void grow_tree(HostVolume& blood, Vec3d root, std::span<Vec3d> points) {
  Box box;
  Vec3d centre{};
  for (const Vec3d& point : points) {
    box.include(point);
    centre += point / static_cast<double>(points.size());
  }
  const Vec3d fork = points.size() == 1 ? centre : root + (centre - root) * 0.45;
  draw_vessel(blood, root, fork, 0.6 * std::pow(points.size(), 0.3));
  if (points.size() == 1) return;
  int axis = 0;
  while (component(box.high, axis) - component(box.low, axis) < box.longest_side()) ++axis;
  const std::size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + half, {}, [&](Vec3d point) { return component(point, axis); });
  grow_tree(blood, fork, points.first(half));
  grow_tree(blood, fork, points.subspan(half));
}

HostVolume vessel_trees(const Grid& grid) {
  HostVolume blood{grid, HostArray<float>(grid.voxels(), 0)};
  RandomStream random(1);
  for (const double side : {-1, 1}) {
    std::vector<Vec3d> ends;
    while (ends.size() < 2000) {
      const Vec3d point = (random.in_unit_cube() - vec3d(0, 0.5, 0.5)) * vec3d(130 * side, 170, 280);
      if (beyond_lungs(point) < -2) ends.push_back(point);
    }
    grow_tree(blood, {20 * side, 15, 10}, ends);
  }
  return blood;
}

double chest_wall(Vec3d position) {
  const double ribs = edge(fabs(beyond(position, {0, 0, 0}, {130, 92, 900})) - 5) *
                      edge(fabs(std::remainder(position.z + position.y / 4, 26)) - 6);
  return -1000 + 1040 * edge(beyond(position, {0, 0, 0}, {150, 112, 900})) +
         600 * max(ribs, edge(beyond(position, {0, 72, 0}, {16, 16, 900})));
}

double volume_change(const Breath& breath, Vec3d position) {
  const auto column = [&](Vec3d step) {
    return step + breath.motion(position + step / 2.0) - breath.motion(position - step / 2.0);
  };
  return determinant({column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})});
}

/// The scan from which this breath leads to full lungs.
HostVolume scan_of(const HostVolume& blood, const Breath& breath, Uint64 seed) {
  HostVolume scan = tabulate_volume(blood.grid, [&](Vec3d position) {
    const Vec3d motion = breath.motion(position);
    const double wall = chest_wall(position + motion * vec3d(1, 1, breath.slides ? 0 : 1));
    const double lung = edge(beyond_lungs(position + motion));
    if (lung == 0) return wall;
    const double tissue = 130 * (breath.changes_density ? volume_change(breath, position) : 1);
    return wall + lung * (-1000 + tissue + (1040 - tissue) * value_at(blood, position + motion) - wall);
  });
#pragma omp parallel for
  for (Index i = 0; i < scan.grid.voxels(); ++i)
    scan.values[i] += static_cast<float>(breath.noise) * four_normals(philox(seed, i, 0)).x;
  return scan;
}

HostVolume mask_of(const Grid& grid, const Breath& breath) {
  return tabulate_volume(grid, [&](Vec3d position) { return beyond_lungs(position + breath.motion(position)) < 0; });
}

}  // namespace

Vec3d Breath::motion(Vec3d position) const {
  const Vec3d from_base = (position - vec3d(0, 25, -70)) / vec3d(260, 150, 130);
  const Vec3d ripple{std::sin(position.z / 30), std::sin(position.x / 35), std::sin(position.y / 25)};
  return (vec3d(0.04 * position.x, 0.06 * position.y, -24 * exp(-dot(from_base, from_base))) + ripple * 2.5) *
         (depth / 25);
}

Phantom lung_phantom(int side, const Breath& breath) {
  const Grid grid = Grid{{1, 1, 1}, {diagonal({320, 320, 320}), {}}}.resized({side, side, side});
  const HostVolume blood = vessel_trees(grid);
  const Breath held{.depth = 0, .noise = breath.noise};
  return {breath, scan_of(blood, breath, 1), mask_of(grid, breath), scan_of(blood, held, 2), mask_of(grid, held)};
}

HostVolume in_mri_contrast(const HostVolume& ct) {
  return tabulate_volume(ct.grid, [&](Vec3d at) {
    const double density = value_at(ct, at);
    const double signal = density < 40 ? 1 + density / 1040 : exp((40 - density) / 120);
    return 400 * signal * (1 + 0.2 * std::sin(at.x / 150 + at.y / 110));
  });
}

double Phantom::error_of(const HostField& field) const {
  const Grid& grid = field.grid;
  double sum = 0;
  double count = 0;
  for (Index i = 0; i < grid.voxels(); ++i) {
    if (fixed_mask.values[i] == 0) continue;
    const Int3 voxel = grid.voxel(i);
    sum += length(to_vec3d(load_vector(field.values.data(), grid.size, voxel)) - breath.motion(grid.position(voxel)));
    ++count;
  }
  return sum / count;
}

}  // namespace fieldwalk::image
