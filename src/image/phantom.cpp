#include "image/phantom.h"

#include <array>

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

/// Tubes that wind through space, where two smooth random fields are both near 0.
class Vessels {
 public:
  Vessels() {
    RandomStream random(1);
    for (Vec3d& wave : waves_) wave = random.direction() / 38.0;
  }

  double operator()(Vec3d position) const {
    std::array<double, 2> fields{};
    for (std::size_t i = 0; i < waves_.size(); ++i) {
      fields[i % 2] += cos_turns(
          static_cast<Uint32>(static_cast<Index>((dot(waves_[i], position) + 0.37 * static_cast<double>(i)) * 0x1p32)));
    }
    return exp(-(fields[0] * fields[0] + fields[1] * fields[1]) / 0.25);
  }

 private:
  std::array<Vec3d, 12> waves_{};
};

template <class Move>
Scan scan_of(const Grid& grid, Uint64 seed, const Move& move) {
  const Vessels vessels;
  Scan scan{tabulate_volume(grid,
                            [&](Vec3d voxel) {
                              const Vec3d position = move(voxel);
                              const double lung = edge(beyond_lungs(position));
                              const double body = edge(beyond(position, {0, 0, 0}, {148, 108, 900}));
                              const double spine = edge(beyond(position, {0, 72, 0}, {16, 16, 900}));
                              return -1000 + 1040 * body + 600 * spine +
                                     (lung > 0 ? lung * (-890 + 800 * vessels(position)) : 0);
                            }),
            tabulate_volume(grid, [&](Vec3d voxel) { return beyond_lungs(move(voxel)) < 0; })};
#pragma omp parallel for
  for (Index i = 0; i < grid.voxels(); ++i) scan.image.values[i] += 15 * four_normals(philox(seed, i, 0)).x;
  return scan;
}

}  // namespace

Phantom lung_phantom(int side) {
  const Grid grid = Grid{{1, 1, 1}, {diagonal({320, 320, 320}), {}}}.resized({side, side, side});
  return {scan_of(grid, 1, [](Vec3d position) { return position + phantom_motion(position); }),
          scan_of(grid, 2, [](Vec3d position) { return position; })};
}

Vec3d phantom_motion(Vec3d position) {
  const Vec3d from_base = (position - vec3d(0, 0, -70)) / vec3d(260, 200, 130);
  const Vec3d ripple{std::sin(position.z / 30), std::sin(position.x / 35), std::sin(position.y / 25)};
  return vec3d(0.04 * position.x, 0.06 * position.y, -24 * exp(-dot(from_base, from_base))) + ripple * 2.5;
}

double phantom_error(const Phantom& phantom, const HostField& field) {
  const Grid& grid = field.grid;
  double sum = 0;
  double count = 0;
  for (Index i = 0; i < grid.voxels(); ++i) {
    if (phantom.fixed.mask.values[i] == 0) continue;
    const Int3 voxel = grid.voxel(i);
    sum += length(to_vec3d(load_vector(field.values.data(), grid.size, voxel)) - phantom_motion(grid.position(voxel)));
    ++count;
  }
  return sum / count;
}

}  // namespace fieldwalk::image
