#include "image/workflow/contours.h"

#include "base/box.h"
#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "grid/tabulate.h"

namespace fieldwalk::image {
namespace {

/// Contours are written to a hundredth or a tenth of a millimetre.
constexpr double plane_tolerance = 0.06;

/// Twice the area, along the normal (Newell's method).
Vec3d area_vector(const Contour& contour) {
  const std::vector<Vec3d>& points = contour.points;
  Vec3d sum{};
  for (std::size_t i = 2; i < points.size(); ++i) sum += cross(points[i - 1] - points[0], points[i] - points[0]);
  return sum;
}

/// The contours' common normal, unless they enclose nothing.
std::optional<Vec3d> normal_of(const Structure& structure) {
  Vec3d sum{};
  for (const Contour& contour : structure.contours) {
    const Vec3d area = area_vector(contour);
    sum += dot(area, sum) < 0 ? -area : area;
  }
  return length(sum) > 0 ? std::optional(sum / length(sum)) : std::nullopt;
}

struct ContourPlane {
  double height;  ///< Along the normal.
  std::vector<const Contour*> contours;
};

double height_of(const Contour& contour, Vec3d normal) {
  const Vec3d sum = std::accumulate(contour.points.begin(), contour.points.end(), Vec3d{});
  return dot(sum, normal) / static_cast<double>(contour.points.size());
}

/// In order of height. A contour that is given twice would cancel itself, so it counts once.
std::vector<ContourPlane> planes_of(const Structure& structure, Vec3d normal) {
  std::multimap<double, const Contour*> by_height;
  for (const Contour& contour : structure.contours) by_height.emplace(height_of(contour, normal), &contour);
  std::vector<ContourPlane> planes;
  for (const auto& [height, contour] : by_height) {
    if (planes.empty() || height - planes.back().height > plane_tolerance) planes.push_back({height});
    std::vector<const Contour*>& known = planes.back().contours;
    if (std::ranges::none_of(known, [&, own = contour](const Contour* other) { return other->points == own->points; }))
      known.push_back(contour);
  }
  return planes;
}

/// Refuses contours that are not parallel, and warns of those that the grid or the slabs do not cover.
void check_planes(Monitor& monitor, const std::string& name, const std::vector<ContourPlane>& planes, Vec3d normal,
                  const Grid& grid, double thickness) {
  const Affine to_index = grid.to_index();
  bool is_cut = false;
  Index skips = 0;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    if (i > 0 && planes[i].height - planes[i - 1].height > 1.5 * thickness) ++skips;
    for (const Contour* contour : planes[i].contours) {
      for (const Vec3d& point : contour->points) {
        if (!(fabs(dot(point, normal) - planes[i].height) <= max(thickness / 4, 2 * plane_tolerance)))
          throw InputError("the contours of '{}' do not lie in parallel planes; choose the others with {}", name,
                           Key{"name"});
        // An outline that is traced along the border lies on it.
        const Vec3d from_middle = apply(to_index, point) - to_vec3d(grid.size - 1) / 2.0;
        const Vec3d excess = fabs(from_middle) - to_vec3d(grid.size) / 2.0;
        is_cut = is_cut || largest_component(excess) > 0.01;
      }
    }
  }
  if (is_cut) monitor.warn(fmt::format("'{}' reaches beyond the grid, and is cut there", name));
  if (skips > 0) {
    monitor.warn(
        fmt::format("'{}' has {} between its planes, of which each fills {:.4g} mm; if it should have none, raise {}",
                    name, counted(skips, "gap"), thickness, Key{"thickness"}));
  }
}

/// One plane's contours, in coordinates where a row of the grid has one y, and x counts its voxels.
class FlatContours {
 public:
  FlatContours(const ContourPlane& plane, const Matrix3& to_flat) {
    for (const Contour* contour : plane.contours) {
      std::vector<Vec3d>& outline = outlines_.emplace_back();
      for (const Vec3d& point : contour->points) box_.include(outline.emplace_back(multiply(to_flat, point)));
    }
  }

  /// Where the row enters and leaves, in order.
  std::vector<double> crossings(double y) const {
    std::vector<double> found;
    if (y < box_.low.y || y > box_.high.y) return found;
    for (const std::vector<Vec3d>& outline : outlines_) {
      Vec3d from = outline.back();
      for (const Vec3d& to : outline) {
        if ((from.y <= y) != (to.y <= y)) found.push_back(from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x));
        from = to;
      }
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  std::vector<std::vector<Vec3d>> outlines_;
  Box box_;
};

/// The heights that a plane fills.
struct Slab {
  double low, high;
  FlatContours contours;
};

std::vector<Slab> slabs_of(const std::vector<ContourPlane>& planes, const Matrix3& to_flat, double thickness) {
  std::vector<Slab> slabs;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const double height = planes[i].height;
    slabs.push_back({height - thickness / 2, height + thickness / 2, {planes[i], to_flat}});
    if (i > 0 && height - planes[i - 1].height <= 1.5 * thickness)
      slabs[i].low = slabs[i - 1].high = (height + planes[i - 1].height) / 2;
  }
  return slabs;
}

/// A row of the grid, in the coordinates of FlatContours. Its height is z, and gains `rise` with each voxel.
struct GridRow {
  Index first;
  int length;
  Vec3d start;
  double rise;
};

void fill_row(const GridRow& row, const std::vector<Slab>& slabs, VoxelRuns& voxels) {
  const double end_height = row.start.z + row.rise * (row.length - 1);
  auto slab = std::ranges::upper_bound(slabs, min(row.start.z, end_height), {}, &Slab::high);
  for (; slab != slabs.end() && slab->low <= max(row.start.z, end_height); ++slab) {
    double from = 0;
    double to = row.length;
    if (row.rise != 0) {
      const double at_low = (slab->low - row.start.z) / row.rise;
      const double at_high = (slab->high - row.start.z) / row.rise;
      from = max(from, min(at_low, at_high));
      to = min(to, max(at_low, at_high));
    }
    const std::vector<double> crossings = slab->contours.crossings(row.start.y);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      const double first = std::ceil(max(from, crossings[i] - row.start.x));
      const double count = std::ceil(min(to, crossings[i + 1] - row.start.x)) - first;
      if (!(count > 0)) continue;
      voxels.runs.push_back({row.first + static_cast<Index>(first) * voxels.stride, static_cast<Index>(count)});
      voxels.voxels += voxels.runs.back().count;
    }
  }
}

/// The outward directions of a pixel's sides, each a quarter turn from the one before.
constexpr std::array<Int3, 4> pixel_sides{{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}}};

/// Follows the sides between a label's pixels and the others, through their midpoints.
class SliceTracer {
 public:
  explicit SliceTracer(HostVolume slice) : slice_(std::move(slice)), traced_(slice_.values.size()) {}

  void add_outlines(std::size_t number, std::map<int, std::vector<Contour>>& contours) {
    for (Index at = 0; at < slice_.grid.voxels(); ++at) {
      const float label = slice_.values[at];
      for (int side = 0; side < 4 && label != 0 && !std::isnan(label); ++side) {
        const Int3 pixel = slice_.grid.voxel(at);
        if (!is_traced(pixel, side) && !holds(pixel + pixel_sides.at(side), label))
          contours[static_cast<int>(label)].push_back({outline(pixel, side, label), number});
      }
    }
  }

 private:
  bool is_traced(Int3 pixel, int side) const {
    return (traced_[voxel_index(slice_.grid.size, pixel)] >> side & 1) != 0;
  }

  bool holds(Int3 pixel, float label) const {
    return is_inside(slice_.grid.size, to_vec3(pixel)) && slice_.values[voxel_index(slice_.grid.size, pixel)] == label;
  }

  std::vector<Vec3d> outline(Int3 pixel, int side, float label) {
    std::vector<Vec3d> midpoints;
    while (!is_traced(pixel, side)) {
      traced_[voxel_index(slice_.grid.size, pixel)] |= 1 << side;
      const Int3 outward = pixel_sides.at(side);
      const Int3 ahead = pixel + pixel_sides.at((side + 1) % 4);
      midpoints.push_back(to_vec3d(pixel) + to_vec3d(outward) / 2.0);
      if (!holds(ahead, label)) {
        side = (side + 1) % 4;
      } else if (holds(ahead + outward, label)) {
        pixel = ahead + outward;
        side = (side + 3) % 4;
      } else {
        pixel = ahead;
      }
    }
    std::vector<Vec3d> corners;
    for (std::size_t i = 0, count = midpoints.size(); i < count; ++i) {
      const Vec3d here = midpoints[i];
      if (cross(here - midpoints[(i + count - 1) % count], midpoints[(i + 1) % count] - here).z != 0)
        corners.push_back(apply(slice_.grid.to_world, here));
    }
    return corners;
  }

  HostVolume slice_;
  std::vector<Byte> traced_;  ///< A bit for each side of each pixel.
};

}  // namespace

double contour_thickness(const std::vector<Structure>& structures, const Grid& grid) {
  // Wider gaps part separate pieces, and not slices.
  constexpr double thickest_slice = 10.5;
  std::vector<double> gaps;
  Vec3d across = identity.z;
  for (const Structure& structure : structures) {
    const std::optional<Vec3d> normal = normal_of(structure);
    if (!normal) continue;
    across = *normal;
    const std::vector<ContourPlane> planes = planes_of(structure, across);
    for (std::size_t i = 1; i < planes.size(); ++i) gaps.push_back(planes[i].height - planes[i - 1].height);
  }
  std::erase_if(gaps, [](double gap) { return gap > thickest_slice; });
  if (gaps.empty()) return 1 / length(multiply(grid.to_index().linear, across));
  // The lower median is a gap that occurs.
  const auto middle = gaps.begin() + (std::ssize(gaps) - 1) / 2;
  std::ranges::nth_element(gaps, middle);
  return *middle;
}

VoxelRuns rasterise(Monitor& monitor, const Structure& structure, const Grid& grid, double thickness) {
  VoxelRuns voxels;
  if (const std::optional<Vec3d> normal = normal_of(structure)) {
    const std::vector<ContourPlane> planes = planes_of(structure, *normal);
    check_planes(monitor, structure.name, planes, *normal, grid, thickness);
    // Rows run along the first axis that lies well within the planes, which one of the first two does.
    const Matrix3 axes = transpose(grid.to_world.linear);
    const int axis = fabs(dot(axes.x, *normal)) < 0.75 * length(axes.x) ? 0 : 1;
    const Vec3d step = component(axes, axis);
    const double rise = dot(step, *normal);
    const Vec3d along = step - *normal * rise;
    const Matrix3 to_flat{along / dot(along, along), cross(*normal, along), *normal};
    const std::vector<Slab> slabs = slabs_of(planes, to_flat, thickness);
    voxels.stride = axis == 0 ? 1 : grid.size.x;
    Grid starts = grid;
    component(starts.size, axis) = 1;
    for (Index i = 0; i < starts.voxels(); ++i) {
      const Int3 first = starts.voxel(i);
      // Rounding must not scatter a slice that lies just between two planes among both.
      const Vec3d start = multiply(to_flat, grid.position(first)) + vec3d(0, 0, 1e-4);
      fill_row({voxel_index(grid.size, first), component(grid.size, axis), start, rise}, slabs, voxels);
    }
  }
  if (voxels.voxels == 0)
    monitor.warn(fmt::format("'{}' holds no voxel's centre, so its label is empty", structure.name));
  return voxels;
}

HostVolume mask_of(const VoxelRuns& voxels, const Grid& grid, int label) {
  HostVolume mask{grid, HostArray<float>(grid.voxels(), 0)};
  voxels.for_each([&](Index at) { mask.values[at] = static_cast<float>(label); });
  return mask;
}

PaintedLabels paint_labels(const std::vector<VoxelRuns>& structures, const Grid& grid) {
  std::vector<std::size_t> order(structures.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return structures[i].voxels; });
  PaintedLabels painted{mask_of({}, grid, 0), std::vector<Index>(structures.size())};
  for (const std::size_t i : order) {
    structures[i].for_each([&](Index at) {
      float& label = painted.labels.values[at];
      if (label == 0) {
        label = static_cast<float>(i + 1);
      } else {
        ++painted.covered[i];
      }
    });
  }
  return painted;
}

std::map<int, std::vector<Contour>> trace_labels(const HostVolume& labels, const std::vector<Grid>& slices) {
  std::map<int, std::vector<Contour>> contours;
  for (std::size_t number = 0; number < slices.size(); ++number)
    SliceTracer(tabulate_volume(slices[number], label_sampler_of(labels))).add_outlines(number, contours);
  return contours;
}

}  // namespace fieldwalk::image
