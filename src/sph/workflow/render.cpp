#include "sph/workflow/render.h"

#include <cstring>
#include <regex>

#include "base/text.h"
#include "settings/value.h"

namespace fieldwalk::sph {
namespace {

View view_for(const Particles& particles, std::optional<Vec3d> box, const RenderSettings& settings) {
  if (settings.box) box = vector_of(settings.box);
  View view = usual_view(particles, box, static_cast<int>(settings.axis));
  view.is_slice = settings.slice;
  view.pixels = settings.pixels;
  view.centre = vector_of(settings.centre).value_or(view.centre);
  if (settings.width && box) {
    view.width = min(view.width, *settings.width);
    view.height = min(view.height, *settings.width);
  } else if (settings.width) {
    view.width = view.height = *settings.width;
  }
  return view;
}

/// A column of one of the gas's datasets.
std::optional<HostArray<double>> column_of(const Particles& particles, const std::string& name, Index column) {
  for (const Dataset& dataset : particles.datasets) {
    if (dataset.type != 0 || lower_case(dataset.name) != name) continue;
    require_setting(column < max<Index>(dataset.columns, 1), "field",
                    fmt::format("asks for a column that {} lacks", dataset.name));
    HostArray<double> values(particles.gas());
    with_type(dataset.element, [&](auto number) {
      for (Index i = 0; i < particles.gas(); ++i) {
        std::memcpy(&number, &dataset.bytes[i * dataset.row_bytes() + column * sizeof(number)], sizeof(number));
        values[i] = static_cast<double>(+number);
      }
    });
    return values;
  }
  return {};
}

/// For each particle of `gas`, which `smoothed` has made of `particles`.
HostArray<double> field_values(const Snapshot& gas, const Particles& particles, const std::string& field) {
  std::smatch parts;
  const std::string text = lower_case(field);
  const bool has_column = std::regex_match(text, parts, std::regex(R"((.*):(\d{1,4}))"));
  const std::string name = has_column ? parts.str(1) : text;
  const int column = has_column ? std::stoi(parts.str(2)) : 0;
  const HostArray<Vec3d>& velocities = gas.particles.velocities;
  if (text == "internalenergy") return gas.particles.internal_energies;
  if (text == "smoothinglength") return gas.smoothing_lengths;
  if (text == "speed") return converted(velocities, [](Vec3d own) { return length(own); });
  if (name == "velocities") {
    require_setting(has_column && column < 3, "field", "must name a component, from Velocities:0 to Velocities:2");
    return converted(velocities, [&](Vec3d own) { return component(own, column); });
  }
  if (std::optional<HostArray<double>> values = column_of(particles, name, column)) {
    require_setting(std::ranges::all_of(*values, [](double value) { return isfinite(value); }), "field",
                    fmt::format("is {}, which has values that are not finite", field));
    return std::move(*values);
  }
  std::vector<std::string> names{"Density", "InternalEnergy", "SmoothingLength", "Speed", "Velocities:0"};
  for (const Dataset& dataset : particles.datasets) {
    if (dataset.type == 0) names.push_back(dataset.name);
  }
  throw SettingError("field", fmt::format("is '{}', but the gas has only: {}", excerpt(field), list_some(names, 30)));
}

}  // namespace

bool shows_density(const RenderSettings& settings) { return lower_case(settings.field) == "density"; }

void validate(const RenderSettings& settings) {
  require_setting(!settings.range || (*settings.range)[0] < (*settings.range)[1], "range",
                  "must be two values, the lower first");
  require_setting(!settings.range || !shows_density(settings) || (*settings.range)[0] > 0, "range",
                  "must be positive for a density");
}

void add_frame(Frames& frames, Device& device, const Particles& particles, std::optional<Vec3d> box, bool has_sinks,
               const RenderSettings& settings) {
  if (frames.maps.empty()) frames.view = view_for(particles, box, settings);
  const Snapshot gas = smoothed(device, particles, frames.view.box);
  frames.maps.push_back(shows_density(settings)
                            ? render(device, gas, frames.view)
                            : render_mean(device, gas, field_values(gas, particles, settings.field), frames.view));
  if (has_sinks)
    mark(frames.maps.back(), frames.view, std::span(particles.positions).last(particles.counts[sink_type]));
}

void add_moment(Overview& overview, Device& device, const Snapshot& gas, std::optional<Vec3d> box,
                std::span<const Vec3d> sinks) {
  const View own = usual_view(gas.particles, box);
  if (overview.maps.empty()) overview.view = own;
  overview.view.centre = own.centre;
  overview.view.is_slice = box.has_value();
  overview.maps.push_back(render(device, gas, overview.view));
  mark(overview.maps.back(), overview.view, sinks);
  overview.profiles.push_back(radial_profile(gas, own.centre));
}

}  // namespace fieldwalk::sph
