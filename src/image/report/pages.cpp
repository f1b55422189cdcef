#include "image/report/pages.h"

#include "base/box.h"
#include "base/statistics.h"
#include "base/text.h"
#include "grid/tabulate.h"
#include "report/html.h"

namespace fieldwalk::image {
namespace {

using report::Colour;

/// As radiologists view them: the patient's left or back on the right, and the head or the front at the top.
struct SlicePlane {
  const char* name;
  Vec3d right, up;
};

constexpr std::array<SlicePlane, 3> all_planes{
    {{"Coronal", {1, 0, 0}, {0, 0, 1}}, {"Sagittal", {0, 1, 0}, {0, 0, 1}}, {"Axial", {1, 0, 0}, {0, -1, 0}}}};

/// A single slice is shown in the plane that is nearest its own.
std::span<const SlicePlane> planes(const Grid& grid, bool is_brief) {
  if (grid.size.z > 1) return std::span(all_planes).first(is_brief ? 1 : 3);
  const auto facing = [&](const SlicePlane& plane) {
    return fabs(dot(cross(plane.right, plane.up), transpose(grid.to_world.linear).z));
  };
  return {std::ranges::max_element(all_planes, {}, facing), 1};
}

/// Whether a position is in a mask. One without values holds everything.
auto test_of(const HostVolume& mask) {
  return [is_all = mask.values.empty(), value = sampler_of(mask)](Vec3d at) { return is_all || fabs(value(at)) > 0.5; };
}

/// Points spread through the mask, and the slices that show them.
class View {
 public:
  View(const Grid& grid, const HostVolume& mask) {
    const Grid probes = grid.resized(min(grid.size, ints3(48, 48, 48)));
    const auto is_in_mask = test_of(mask);
    for (Index i = 0; i < probes.voxels(); ++i) {
      const Vec3d position = probes.position(probes.voxel(i));
      if (is_in_mask(position)) points_.push_back(position);
    }
    if (points_.empty()) points_.push_back(grid.centre());
    const Box box = Box::around(points_);
    const double margin = max(box.longest_side() / 20, probes.spacing().x);
    box_ = {box.low - margin, box.high + margin};
    // The middle of the box is the heart, so the sagittal plane goes through one lung.
    through_ = {percentile(values_of([](Vec3d at) { return at.x; }), 25),
                percentile(values_of([](Vec3d at) { return at.y; }), 50),
                percentile(values_of([](Vec3d at) { return at.z; }), 50)};
  }

  double size() const { return box_.longest_side(); }

  /// Those that are finite, at the probes within the mask.
  std::vector<double> values_of(const std::function<double(Vec3d)>& value) const {
    std::vector<double> values(points_.size());
#pragma omp parallel for
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value(points_[i]);
    std::erase_if(values, [](double own) { return !isfinite(own); });
    return values;
  }

  report::Picture slice(const SlicePlane& plane, const std::function<Colour(Vec3d)>& colour_at) const {
    const Vec3d sides = box_.sides();
    const Vec3d spanned = fabs(plane.right) + fabs(plane.up);
    const Vec3d centre = box_.centre() * spanned + through_ * (1.0 - spanned);
    return report::paint(
        length(sides * plane.right) / length(sides * plane.up),
        [&](double right, double up) {
          return colour_at(centre + sides * (plane.right * (right - 0.5) + plane.up * (up - 0.5)));
        },
        320);
  }

 private:
  std::vector<Vec3d> points_;
  Box box_;
  Vec3d through_{};
};

/// From black at the 5th percentile within the mask to white at the maximum.
std::function<double(double)> grey_scale(const View& view, const HostVolume& scan) {
  const std::vector<double> values = view.values_of(sampler_of(scan));
  return [black = percentile(values, 5), white = percentile(values, 100)](double own) {
    return white > black ? sqrt(clamp((own - black) / (white - black), 0.0, 1.0)) : own;
  };
}

std::vector<double> from_one(std::size_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

void add_convergence(report::Page& page, const std::vector<double>& history) {
  if (history.empty()) return;
  page.figure(report::Chart{"step", "metric", from_one(history.size()), {{"", history}}},
              "Convergence. The metric jumps where a finer level or another stage begins.");
}

/// Within the mask, or everywhere if that has no values.
void add_field_maps(report::Page& page, const HostField& field, const HostVolume& jacobian, const HostVolume& mask,
                    bool is_brief) {
  const View view(field.grid, mask);
  const auto is_in_mask = test_of(mask);
  const auto add_maps = [&](std::string_view name, const std::function<double(Vec3d)>& value) {
    const std::vector<double> values = view.values_of(value);
    const report::Scale scale{percentile(values, 1), percentile(values, 99)};
    for (const SlicePlane& plane : planes(field.grid, is_brief)) {
      page.figure(view.slice(plane, [&](Vec3d at) { return scale(is_in_mask(at) ? value(at) : NAN); }),
                  fmt::format("{}: {}", plane.name, name), scale);
    }
    if (!is_brief) page.paragraph("");
  };
  if (!is_brief) {
    page.heading("Change of volume, and motion");
    page.paragraph(
        "Colours run from the 1st to the 99th percentile. In the lungs the Jacobian maps ventilation, but level bands "
        "in it may come from motion during a scan.");
  }
  add_maps("Jacobian, or moving volume over fixed", sampler_of(jacobian));
  add_maps("displacement, in mm", [vector = sampler_of(field)](Vec3d at) { return length(vector(at)); });
}

void add_landmarks(report::Page& page, const LandmarkErrors& errors) {
  page.heading("Landmarks");
  page.paragraph(fmt::format(
      "The mean error of {} is {:.2f} mm, and the worst {:.2f} mm. Without the field the mean is {:.2f} mm.",
      counted(std::ssize(errors.after), "landmark"), mean(errors.after), percentile(errors.after, 100),
      mean(errors.before)));
  page.figure(report::Chart{"landmark",
                            "error, in mm",
                            from_one(errors.after.size()),
                            {{"before", errors.before}, {"after", errors.after}}},
              "The target registration error: the distance from each transformed landmark to its partner");
}

void add_verdict(report::Page& page, const Registration& result) {
  const Quality& quality = result.quality;
  for (const std::string& warning : quality.warnings)
    page.alert(fmt::format("This registration looks bad: {}.", warning));
  if (quality.warnings.empty())
    page.paragraph(
        "No check found a fault. That does not prove accuracy: only landmarks can, with fieldwalk image evaluate.");
  for (const std::string& doubt : quality.doubts) page.alert(fmt::format("Check the moving scan: {}.", doubt));
  std::string choices = fmt::format("The preset is {}, since {}.", result.preset.name, result.preset.reason);
  if (!result.metric.name.empty())
    choices += fmt::format(" The metric is {}, since {}.", result.metric.name, result.metric.reason);
  page.paragraph(choices + " This is research software, and no medical device.");
}

void add_ventilation(report::Page& page, const LungMeasures& lungs) {
  page.heading("Lung volumes and regional ventilation");
  page.paragraph(
      fmt::format("The lungs hold {:.2f} L in the fixed scan and {:.2f} L in the moving one, with their tissue. Each "
                  "region is a third of "
                  "a lung's height in the fixed scan, and its change is the mean Jacobian less 1.",
                  lungs.fixed_litres, lungs.moving_litres));
  report::Page::Rows rows;
  for (const LungRegion& region : lungs.regions) {
    rows.push_back({region.name, fmt::format("{:.2f}", region.litres),
                    fmt::format("{:+.0f}", 1000 * region.litres * region.volume_change),
                    fmt::format("{:+.1f}", 100 * region.volume_change)});
  }
  page.table({"region", "volume, L", "change, ml", "change, %"}, rows);
}

/// The whole scan, with the outlines of the fixed mask and of any warped one.
void add_masks(report::Page& page, const HostVolume& fixed, const HostVolume& mask, const Registration& result) {
  const View view(fixed.grid, {});
  const auto grey = grey_scale(view, fixed);
  const auto outline_of = [step = view.size() / 300](const HostVolume& of) {
    return [step, is_in = test_of(of)](Vec3d at, const SlicePlane& plane) {
      return std::ranges::any_of(std::array{plane.right, plane.up}, [&](Vec3d way) {
        return is_in(at - way * (step / 2)) != is_in(at + way * (step / 2));
      });
    };
  };
  const auto is_on_fixed_outline = outline_of(mask);
  const auto is_on_warped_outline = outline_of(result.quality.warped_mask);
  const auto fixed_at = sampler_of(fixed);
  const auto warped_at = sampler_of(result.warped);
  page.heading("Masks, and the whole scan");
  page.paragraph(
      "The fixed mask is outlined in yellow. Where the moving one was matched to it, that is outlined in blue, after "
      "the registration.");
  for (const SlicePlane& plane : planes(fixed.grid, false)) {
    page.figure(view.slice(plane,
                           [&](Vec3d at) {
                             if (is_on_fixed_outline(at, plane)) return Colour{1, 0.85, 0};
                             if (is_on_warped_outline(at, plane)) return Colour{0.1, 0.5, 1};
                             const double own = grey(fixed_at(at));
                             return Colour{own, grey(warped_at(at)), own};
                           }),
                plane.name);
  }
}

}  // namespace

void add_registration(report::Page& page, const Scan& fixed_scan, const HostVolume& moving, const Registration& result,
                      bool is_brief) {
  const HostVolume& fixed = fixed_scan.image;
  const HostVolume no_mask;
  const HostVolume& mask = fixed_scan.mask ? *fixed_scan.mask : no_mask;
  add_verdict(page, result);
  if (result.quality.lungs && !is_brief) add_ventilation(page, *result.quality.lungs);
  const View view(fixed.grid, mask);
  const auto fixed_grey = grey_scale(view, fixed);
  const auto moving_grey = grey_scale(view, result.warped);
  const auto fixed_at = sampler_of(fixed);
  const auto add_pairs = [&](const std::function<Colour(Vec3d, double, double)>& mix) {
    for (const bool is_after : {false, true}) {
      const auto other_at = sampler_of(is_after ? result.warped : moving);
      for (const SlicePlane& plane : planes(fixed.grid, is_brief)) {
        page.figure(
            view.slice(plane, [&](Vec3d at) { return mix(at, fixed_grey(fixed_at(at)), moving_grey(other_at(at))); }),
            fmt::format("{}, {}", plane.name, is_after ? "after" : "before"));
      }
      if (!is_brief) page.paragraph("");
    }
  };
  if (!is_brief) page.heading("Overlays");
  page.paragraph(
      "The fixed scan is magenta and the moving scan is green. Where they agree, the picture is grey. "
      "A solid band lies beyond one scan's field of view.");
  add_pairs([](Vec3d /*at*/, double own, double other) { return Colour{own, other, own}; });
  if (!is_brief) {
    page.heading("Checkerboards");
    add_pairs([side = view.size() / 12](Vec3d at, double own, double other) {
      const bool is_fixed = std::fmod(floor(at.x / side) + floor(at.y / side) + floor(at.z / side), 2) == 0;
      return is_fixed ? Colour{own, own, own} : Colour{0.9, 1, 0.9} * other;
    });
  }
  if (!is_brief && !mask.values.empty()) add_masks(page, fixed, mask, result);
  add_field_maps(page, result.field, result.jacobian, mask, is_brief);
  add_convergence(page, result.metric_history);
}

void add_outcomes(report::Page& page, const std::string& kind, const Json& records) {
  report::Page::Rows rows;
  for (const Json& record : records) {
    const auto figure = [&](const char* key) {
      return record.value(key, Json()).is_number() ? report::readable(record[key]) : "";
    };
    const char* const outcome = record.value("looks_bad", false) ? "looks bad" : "done";
    rows.push_back({record.value("name", fmt::format("{:02}", rows.size())),
                    record.contains("error") ? "failed" : outcome, figure("local_correlation"), figure("dice_after")});
  }
  page.heading("Outcomes");
  page.table({kind, "outcome", "local correlation", "Dice"}, rows);
}

report::Page evaluation_page(const HostField& field, const Evaluation& result) {
  report::Page page("Evaluation of a field");
  if (result.landmarks) add_landmarks(page, *result.landmarks);
  add_field_maps(page, field, result.jacobian, result.mask, false);
  return page;
}

}  // namespace fieldwalk::image
