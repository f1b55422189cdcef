#include "image/report/slice_viewer.h"

#include "base/round_numbers.h"
#include "base/statistics.h"
#include "grid/tabulate.h"
#include "run/json.h"

namespace fieldwalk::image {
namespace {

bool has_values(const HostVolume* volume) { return volume != nullptr && !volume->values.empty(); }

Vec3d axis_of(const Grid& grid, int axis) {
  const Matrix3 axes = transpose(grid.to_world.linear);
  return std::array{axes.x, axes.y, axes.z}.at(axis);
}

/// The same voxels, with the axes swapped and flipped to run most nearly along x, y and z.
Grid upright(const Grid& grid) {
  const auto along = [&](int own, int world) {
    const Vec3d axis = axis_of(grid, own);
    return component(axis, world) / length(axis);
  };
  const auto agreement = [&](const std::array<int, 3>& own) {
    return fabs(along(own[0], 0)) + fabs(along(own[1], 1)) + fabs(along(own[2], 2));
  };
  std::array order{0, 1, 2};
  std::array best = order;
  while (std::ranges::next_permutation(order).found) {
    if (agreement(order) > agreement(best)) best = order;
  }
  Int3 size{}, first{};
  std::array<Vec3d, 3> axes{};
  for (int world = 0; world < 3; ++world) {
    const int own = best.at(world);
    const bool is_flipped = along(own, world) < 0;
    component(size, world) = component(grid.size, own);
    component(first, own) = is_flipped ? component(grid.size, own) - 1 : 0;
    axes.at(world) = axis_of(grid, own) * (is_flipped ? -1.0 : 1.0);
  }
  return {size, {transpose(Matrix3{axes[0], axes[1], axes[2]}), grid.position(first)}};
}

/// It gives up the finest axes first.
Grid with_at_most(const Grid& grid, Index voxels) {
  constexpr int max_side = 1024;
  const Vec3d spacings = grid.spacing();
  double spacing = smallest_component(spacings);
  Grid coarse = grid;
  while (coarse.voxels() > max<Index>(voxels, 64) || largest_component(coarse.size) > max_side)
    coarse = grid.coarsened(spacing *= 1.02);
  return coarse;
}

/// Points spread through the mask, or through the grid if there is none. They set the scales and the first slices.
class Probes {
 public:
  Probes(const Grid& grid, const HostVolume* mask) {
    const Grid coarse = grid.resized(min(grid.size, ints3(40, 40, 40)));
    points_ = tabulate(coarse, [](Vec3d at) { return at; });
    if (has_values(mask))
      std::erase_if(points_, [value = sampler_of(*mask)](Vec3d at) { return !(fabs(value(at)) > 0.5); });
    if (points_.empty()) points_.push_back(grid.centre());
  }

  /// Of the values that are finite.
  template <class Function>
  std::array<double, 2> percentiles(const Function& value_at, double low, double high) const {
    std::vector<double> values(points_.size());
    std::ranges::transform(points_, values.begin(), value_at);
    std::erase_if(values, [](double own) { return !isfinite(own); });
    if (values.empty()) return {0, 0};
    return {percentile(values, low), percentile(values, high)};
  }

 private:
  HostArray<Vec3d> points_;
};

/// The arrays of one attempt, with the size of each.
class SliceArrays {
 public:
  SliceArrays(const ViewedVolumes& volumes, const Grid& box, const Probes& probes, Index voxels) {
    if (has_values(volumes.fixed)) {
      const Grid fine = with_at_most(box, voxels);
      // Within a mask the brightest things are vessels, which should not burn out.
      const double top = has_values(volumes.fixed_mask) ? 100 : 99.9;
      const std::array window = probes.percentiles(sampler_of(*volumes.warped), 5, top);
      add_scan("fixed", *volumes.fixed, fine, probes.percentiles(sampler_of(*volumes.fixed), 5, top));
      add_scan("warped", *volumes.warped, fine, window);
      add_scan("moving", *volumes.moving, fine, window);
    }
    const Grid coarse = with_at_most(box, voxels / 4);
    add_mask("fixed_mask", volumes.fixed_mask, coarse);
    add_mask("warped_mask", volumes.warped_mask, coarse);
    const auto shift = sampler_of(volumes.field);
    if (volumes.labels != nullptr) {
      add_labels("fixed_labels", volumes.labels->fixed.voxels, coarse, std::identity());
      add_labels("moving_labels", volumes.labels->moving.voxels, coarse, std::identity());
      add_labels("warped_labels", volumes.labels->moving.voxels, coarse, [&](Vec3d at) { return at + shift(at); });
    }
    add_numbers("jacobian", with_at_most(box, voxels / 16), sampler_of(volumes.jacobian));
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3d way = axis_of(box, axis) / length(axis_of(box, axis));
      add_numbers(fmt::format("field{}", axis), with_at_most(box, voxels / 64),
                  [&](Vec3d at) { return static_cast<float>(dot(shift(at), way)); });
    }
  }

  report::Arrays arrays;
  Json sizes;
  std::size_t bytes = 0;

 private:
  void add(const std::string& name, const Grid& lattice, report::Packed array) {
    bytes += array.text.size();
    sizes[name] = to_list(lattice.size);
    arrays.emplace(name, std::move(array));
  }

  /// The root brightens the lung's own tissue. What lies outside the scan is black.
  void add_scan(const char* name, const HostVolume& scan, const Grid& lattice, std::array<double, 2> window) {
    const auto black = static_cast<float>(window[0]);
    const auto scale = static_cast<float>(window[1] > window[0] ? 1 / (window[1] - window[0]) : 1);
    const auto grey_at = [&, to_index = scan.grid.to_index()](Vec3d at) -> Byte {
      const Vec3 index = to_vec3(apply(to_index, at));
      if (!is_inside(scan.grid.size, index)) return 0;
      const float fraction = (sample_whole(scan.values.data(), scan.grid.size, index) - black) * scale;
      return static_cast<Byte>(255 * std::sqrt(min(positive_part(fraction), 1.0f)));
    };
    add(name, lattice, report::pack_greys(tabulate(lattice, grey_at), lattice.size.x));
  }

  /// A few levels between out and in give smooth outlines, and still compress well.
  void add_mask(const char* name, const HostVolume* mask, const Grid& lattice) {
    if (!has_values(mask)) return;
    const auto level_at = [value = sampler_of(*mask)](Vec3d at) {
      return static_cast<Byte>(51 * std::lround(5 * min(positive_part(fabs(value(at))), 1.0f)));
    };
    add(name, lattice, report::pack_bytes(tabulate(lattice, level_at)));
  }

  /// Only the borders between labels are drawn, so a byte tells them apart well enough.
  template <class Move>
  void add_labels(const char* name, const HostVolume& labels, const Grid& lattice, const Move& move) {
    const auto label_at = [&, nearest = label_sampler_of(labels)](Vec3d at) -> Byte {
      const float label = fabs(nearest(move(at)));
      return label > 0 && isfinite(label) ? static_cast<Byte>(1 + std::fmod(label, 255.0f)) : 0;
    };
    add(name, lattice, report::pack_bytes(tabulate(lattice, label_at)));
  }

  template <class Function>
  void add_numbers(const std::string& name, const Grid& lattice, const Function& value_at) {
    add(name, lattice, report::pack_numbers(tabulate(lattice, value_at)));
  }
};

}  // namespace

void add_slice_viewer(report::Page& page, const ViewedVolumes& volumes, std::size_t max_bytes) {
  const Grid box = upright(volumes.field.grid);
  const Probes probes(box, volumes.fixed_mask);
  // Most scans take about a byte a voxel for all the arrays. A noisy one is tried again, coarser.
  Index voxels = static_cast<Index>(max_bytes) * 6 / 10;
  SliceArrays made(volumes, box, probes, voxels);
  while (made.bytes > max_bytes && voxels > 64) {
    voxels = static_cast<Index>(0.9 * static_cast<double>(voxels * max_bytes) / static_cast<double>(made.bytes));
    made = SliceArrays(volumes, box, probes, voxels);
  }

  const Grid slices = with_at_most(box, voxels);
  const Vec3d sides = to_vec3d(box.size) * box.spacing();
  Json axes, start;
  for (int axis = 0; axis < 3; ++axis) {
    axes.push_back(to_list(axis_of(box, axis) / length(axis_of(box, axis))));
    // The middle of a chest is the heart, so within a mask the sagittal plane starts in one lung.
    const double percent = axis == 0 && has_values(volumes.fixed_mask) ? 25 : 50;
    const auto place = [axis, to_index = slices.to_index()](Vec3d at) {
      const Vec3d index = apply(to_index, at);
      return component(index, axis);
    };
    start.push_back(std::lround(probes.percentiles(place, percent, percent)[0]));
  }
  const std::vector<double> lines = round_numbers(0, largest_component(sides), 20);
  const auto distance = [shift = sampler_of(volumes.field)](Vec3d at) { return length(shift(at)); };
  const Json description{{"size", to_list(slices.size)},
                         {"sizes", made.sizes},
                         {"sides", to_list(sides)},
                         {"corner", to_list(apply(box.to_world, vec3d(-0.5, -0.5, -0.5)))},
                         {"axes", axes},
                         {"start", start},
                         {"grid_step", lines[1]},
                         {"scales",
                          {{"jacobian", probes.percentiles(sampler_of(volumes.jacobian), 1, 99)},
                           {"displacement", probes.percentiles(distance, 1, 99)}}}};
  page.viewer("slices", to_line(description), made.arrays);
  if (slices.size == box.size) return;
  const Vec3d shown = slices.spacing(), own = box.spacing();
  page.paragraph(
      fmt::format("To keep this file small, the slices have voxels of {:.2g} × {:.2g} × {:.2g} mm. The field's are "
                  "{:.2g} × {:.2g} × {:.2g} mm.",
                  shown.x, shown.y, shown.z, own.x, own.y, own.z));
}

}  // namespace fieldwalk::image
