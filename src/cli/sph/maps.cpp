#include "cli/sph/maps.h"

#include "sph/spline.shared.h"

namespace fieldwalk::cli {
namespace {

constexpr int side = 320;

/// Spreads a mass over the pixels within `reach` of a place, all in pixels. The spline's section stands in for its
/// projection, which looks the same.
void splat(std::vector<double>& pixels, Vec3d place, double reach, double mass) {
  constexpr double section_area = 7 * FW_PI / 40;
  const auto bound = [](double at) { return static_cast<int>(clamp<double>(at, 0, side)); };
  for (int y = bound(place.y - reach); y < bound(place.y + reach + 1); ++y) {
    for (int x = bound(place.x - reach); x < bound(place.x + reach + 1); ++x) {
      const double q = length(vec3d(x + 0.5 - place.x, y + 0.5 - place.y, 0)) / reach;
      pixels[y * side + x] += mass * sph::spline(static_cast<float>(q)) / (section_area * reach * reach);
    }
  }
}

}  // namespace

void add_density_map(report::Page& page, const sph::Snapshot& snapshot) {
  const sph::Particles& particles = snapshot.particles;
  const sph::Core core = sph::core_of(particles.positions);
  const double width = 4 * core.radius;
  const double pixel = width / side;
  std::vector<double> pixels(Index{side} * side);
  for (Index i = 0; i < particles.size(); ++i) {
    const double reach = i < particles.gas() ? snapshot.smoothing_lengths[i] / pixel : 0;
    splat(pixels, (particles.positions[i] - core.centre) / pixel + side / 2.0, max(reach, 2.0),
          particles.masses[i] / (pixel * pixel));
  }
  const double top = std::log10(std::ranges::max(pixels));
  const report::Scale scale{top - 3, top};
  const auto colour_at = [&](double right, double up) {
    return scale(std::log10(pixels[static_cast<int>(up * side) * side + static_cast<int>(right * side)]));
  };
  page.figure(
      report::paint(1, colour_at),
      fmt::format("log10 of mass per area along z at time {:g}; the picture is {:.3g} wide", particles.time, width),
      scale);
}

void add_energy_curves(report::Page& page, const std::vector<sph::Energies>& log) {
  report::Chart energies{"time", "energy", {}, {{"kinetic"}, {"thermal"}, {"potential"}, {"total"}}};
  report::Chart drift{"time", "% of the first total", {}, {{"change in total energy"}}};
  for (const sph::Energies& now : log) {
    energies.x.push_back(now.time);
    const std::array parts{now.kinetic, now.thermal, now.potential, now.total()};
    for (std::size_t part = 0; part < parts.size(); ++part) energies.series[part].y.push_back(parts[part]);
    drift.series[0].y.push_back(100 * (now.total() - log.front().total()) / fabs(log.front().total()));
  }
  drift.x = energies.x;
  page.heading("Energy");
  page.figure(energies, "The energies of the whole system");
  page.figure(drift, "The total should not change");
}

}  // namespace fieldwalk::cli
