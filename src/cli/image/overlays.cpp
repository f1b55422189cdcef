#include "cli/image/overlays.h"

#include "base/statistics.h"
#include "grid/tabulate.h"
#include "spatial/box.h"

namespace fieldwalk::cli {
namespace {

using report::Colour;

/// Where a scan's lungs are, and the range of grey that shows them.
struct View {
  Box box;
  double black, white;

  double grey(double value) const { return sqrt(clamp((value - black) / (white - black), 0.0, 1.0)); }
};

View view_of(const image::Scan& scan) {
  const Grid probes = scan.mask.grid.resized(min(scan.mask.grid.size, ints3(48, 48, 48)));
  Box box;
  std::vector<double> values;
  for (Index i = 0; i < probes.voxels(); ++i) {
    const Vec3d position = probes.position(probes.voxel(i));
    if (value_at(scan.mask, position) == 0) continue;
    box.include(position);
    const double value = value_at(scan.image, position);
    if (isfinite(value)) values.push_back(value);
  }
  if (values.empty()) return {Box::around(std::array{probes.centre() - 100.0, probes.centre() + 100.0}), 0, 1};
  return {{box.low - 20.0, box.high + 20.0}, percentile(values, 0.5), percentile(values, 100)};
}

/// As radiologists view them: the patient's left on the right, and the head or the front at the top.
report::Picture slice(const Box& box, bool is_coronal, const std::function<Colour(Vec3d)>& colour_at) {
  const Vec3d sides = box.sides();
  return report::paint(sides.x / (is_coronal ? sides.z : sides.y), [&](double right, double up) {
    return colour_at(box.low + sides * (is_coronal ? vec3d(right, 0.58, up) : vec3d(right, 1 - up, 0.5)));
  });
}

}  // namespace

report::Page registration_page(const image::Scan& fixed, const image::Scan& moving, const image::Registration& result) {
  const View fixed_view = view_of(fixed);
  const View moving_view = view_of(moving);
  report::Page page("Lung registration");
  page.heading("Overlays");
  page.paragraph("The fixed scan is magenta and the moving scan is green. Where they agree, the picture is grey.");
  for (const bool is_coronal : {true, false}) {
    for (const bool is_after : {false, true}) {
      const auto overlay = [&](Vec3d at) {
        const double own = fixed_view.grey(value_at(fixed.image, at));
        return Colour{own, moving_view.grey(value_at(is_after ? result.warped : moving.image, at)), own};
      };
      page.figure(slice(fixed_view.box, is_coronal, overlay),
                  fmt::format("{}, {}", is_coronal ? "Coronal" : "Axial", is_after ? "after" : "before"));
    }
  }

  page.heading("The field in the lungs");
  const auto add_map = [&](std::string_view caption, const std::function<double(Vec3d)>& value) {
    const auto in_lung = [&](Vec3d at) { return fabs(value_at(fixed.mask, at)) > 0.5 ? value(at) : NAN; };
    std::vector<double> values;
    slice(fixed_view.box, true, [&](Vec3d at) {
      if (isfinite(in_lung(at))) values.push_back(value(at));
      return Colour{};
    });
    const report::Scale scale{percentile(values, 1), percentile(values, 99)};
    page.figure(slice(fixed_view.box, true, [&](Vec3d at) { return scale(in_lung(at)); }), caption, scale);
  };
  add_map("Displacement, in mm", [&](Vec3d at) { return length(vector_at(result.field, at)); });
  add_map("Jacobian: moving volume over fixed volume", [&](Vec3d at) { return value_at(result.jacobian, at); });
  return page;
}

}  // namespace fieldwalk::cli
