#include "sph/workflow/movie.h"

#include "base/statistics.h"
#include "compute/algorithms.h"
#include "compute/stage.h"
#include "sph/analysis/projection.h"
#include "sph/workflow/structure.h"

namespace fieldwalk::sph {
namespace {

Index count_shown(const Simulation& simulation) {
  const Layout& layout = simulation.layout();
  return layout.totals[0] > 0 ? layout.totals[0] : layout.size();
}

Index view_stride(const Simulation& simulation) { return sample_stride(count_shown(simulation), 1000); }

/// The usual view of every rank's sample.
View view_of(const Simulation& simulation, const HostArray<Vec3d>& sample) {
  const Particles all{.positions = simulation.comm().all_gather_v<Vec3d>(sample).values};
  return usual_view(all, vector_of(simulation.settings().box));
}

}  // namespace

Camera::Camera(const Simulation& simulation, const Particles& first, Index earlier_snapshots)
    : movie_{.shows_gas = simulation.layout().totals[0] > 0,
             .depth = simulation.settings().cosmology ? web_depth : 1,
             .earlier_snapshots = earlier_snapshots} {
  HostArray<Vec3d> sample;
  for (Index i = 0; i < (movie_.shows_gas ? first.gas() : first.size()); i += view_stride(simulation))
    sample.push_back(first.positions[i]);
  view_ = view_of(simulation, sample);
  const double along_a_side = cbrt(static_cast<double>(max<Index>(count_shown(simulation), 1)));
  view_.pixels = static_cast<int>(clamp(10 * along_a_side, 96.0, 384.0));
  movie_.smoothing_length =
      1.5 * cbrt(view_.width * view_.height * (view_.box ? view_.box->z : view_.width)) / along_a_side;
}

void Camera::watch(const Simulation& simulation, Monitor& monitor, double span) {
  constexpr std::size_t max_frames = 64;
  std::vector<DensityMap>& maps = movie_.maps;
  if (!simulation.is_synchronised()) return;
  // The margin keeps rounding from passing over a meeting that is just due.
  if (!maps.empty() && simulation.time() <= maps.back().time + 0.99 * max(interval_, span / 50)) return;
  timed_stage(simulation.device(), monitor, "movie", [&] { take(simulation); });
  if (maps.size() <= max_frames) return;
  for (std::size_t i = 1; 2 * i < maps.size(); ++i) {
    maps[i] = std::move(maps[2 * i]);
    movie_.views[i] = movie_.views[2 * i];
  }
  maps.resize(max_frames / 2 + 1);
  movie_.views.resize(maps.size());
  interval_ = (maps.back().time - maps.front().time) / (max_frames / 2.0);
}

Movie Camera::movie(const Simulation& simulation) const {
  if (!simulation.is_synchronised()) return movie_;
  Camera ended = *this;
  // A caller may have changed the particles since a frame of this very time.
  if (!movie_.maps.empty() && movie_.maps.back().time >= simulation.time()) {
    ended.movie_.maps.pop_back();
    ended.movie_.views.pop_back();
  }
  ended.take(simulation);
  return std::move(ended.movie_);
}

void Camera::take(const Simulation& simulation) {
  const Buffer<Vec3d>& positions = simulation.fields()[field::position];
  const Buffer<GasState>& gas = simulation.fields()[field::gas_state];
  const Index count = movie_.shows_gas ? gas.size() : positions.size();
  Device& device = simulation.device();
  const Units& units = simulation.units();
  if (!view_.box && count_shown(simulation) > 0) {
    const HostArray<Vec3d> sample =
        count > 0 ? gather(positions, every_nth(device, count, view_stride(simulation))).download()
                  : HostArray<Vec3d>();
    // The view moves only when it must, so that the picture does not shake.
    const View now = view_of(simulation, scaled(sample, units.length));
    if (now.width > 2 * view_.width) view_.width = view_.height = now.width;
    if (length(now.centre - view_.centre) > view_.width / 4) view_.centre = now.centre;
  }
  const Buffer<GasState> no_gas;
  DensityMap map = project(device,
                           {positions, simulation.fields()[field::mass], movie_.shows_gas ? gas : no_gas, count, units,
                            movie_.smoothing_length},
                           view_, movie_.depth);
  if (!simulation.comm().is_serial()) {
    const PerRank<float> parts = simulation.comm().gather<float>(map.values);
    for (std::size_t i = map.values.size(); i < parts.values.size(); ++i)
      map.values[i % map.values.size()] += parts.values[i];
  }
  map.time = simulation.time();
  for (const Sink& sink : simulation.sinks()) mark(map, view_, {&sink.position, 1});
  movie_.maps.push_back(std::move(map));
  movie_.views.push_back(view_);
}

DensityMap earlier_frame(Device& device, const Movie& movie, const Particles& particles,
                         const HostArray<double>& smoothing_lengths) {
  const View& view = movie.views.front();
  const Units units{.length = view.width, .mass = movie.maps.front().unit * view.width * view.height};
  const auto state_of = [&](double own) { return GasState{static_cast<float>(own / units.length)}; };
  DensityMap map =
      project(device,
              {upload(device, scaled(particles.positions, 1 / units.length)),
               upload(device, in_single(particles.masses, units.mass)),
               movie.shows_gas ? upload(device, converted(smoothing_lengths, state_of)) : Buffer<GasState>(),
               movie.shows_gas ? particles.gas() : particles.size(), units, movie.smoothing_length},
              view, movie.depth);
  map.time = particles.time;
  return map;
}

}  // namespace fieldwalk::sph
