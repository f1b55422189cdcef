// The frames of a run that its report plays. They are taken as it goes, so they need no snapshots. They show the gas,
// or all the particles if there is none.
#pragma once

#include "sph/analysis/render.h"
#include "sph/integrate/simulation.h"

namespace fieldwalk::sph {

struct Movie {
  std::vector<DensityMap> maps;  ///< With several ranks, only the root's have all the particles.
  std::vector<View> views;
  bool shows_gas = true;
  double depth = 1;             ///< The part of a box's z that the maps take in.
  double smoothing_length = 0;  ///< The first guess for particles that are no gas.
  Index earlier_snapshots = 0;  ///< Those of a resumed run's past, which has no frames.
};

/// With several ranks, all must make the same calls.
class Camera {
 public:
  /// The first view is of the particles that the run started from, so a resumed run has the same one.
  Camera(const Simulation& simulation, const Particles& first, Index earlier_snapshots);

  /// Takes a frame if all particles are at one time, and a fiftieth of the `span` has passed since the last one.
  void watch(const Simulation& simulation, Monitor& monitor, double span);

  /// The frames so far, and one of the present.
  Movie movie(const Simulation& simulation) const;

 private:
  void take(const Simulation& simulation);

  Movie movie_;
  View view_;
  double interval_ = 0;
};

/// A frame from some of a snapshot's particles, in the view of the movie's first one.
DensityMap earlier_frame(Device& device, const Movie& movie, const Particles& particles,
                         const HostArray<double>& smoothing_lengths);

}  // namespace fieldwalk::sph
