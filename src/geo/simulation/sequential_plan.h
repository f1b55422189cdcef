// Sequential simulation, exactly in parallel. A point's neighbours and weights depend on the path but not on the
// values, so they are all found at once. A point's level is one more than the highest of its neighbours', and all the
// points of a level, in all the realisations, are then drawn together.
#pragma once

#include "geo/kriging/kriging_system.h"
#include "geo/simulation/path.h"
#include "geo/simulation/transform.h"

namespace fieldwalk::geo {

/// A batch of realisations at every slot of a path.
struct SlotValues {
  Buffer<Vec4> values;  ///< Each slot's quads, side by side.
  int first_realisation = 0, quads = 0;

  /// Makes room for as many of `max_count` realisations as fit, each with `other_floats` besides. Returns their count.
  int renew(Device& device, Index slots, Index other_floats, int first, int max_count);

  /// The quads of some slots.
  Buffer<Vec4> at(const Buffer<int>& slots) const;

  /// A row for each realisation, of `count` of the slots from `first` on. Without `slots`, they are 0, 1, 2, ...
  Buffer<float> rows(const Buffer<int>& slots, Index first, Index count) const;
};

class SequentialPlan {
 public:
  /// `holes` numbers those of the first points. Each variogram gets weights, and the first shapes an unlimited search.
  /// Up to `known_quota` of a point's neighbours are kept for the known points.
  SequentialPlan(Monitor& monitor, const Path& path, const std::vector<int>& holes,
                 const std::vector<Variogram>& variograms, const Search& search, int known_quota = 0);

  /// Draws the slots after the known ones: classes if the transform has indicators, and otherwise Gaussian scores.
  void sweep(SlotValues& batch, Uint64 seed, const Transform& transform) const;

 private:
  /// One of `doubling_stages`.
  struct Stage {
    int first, k;
    Buffer<int> slots;  ///< Of its rows, which keep close points together.
    Buffer<int> neighbours;
    Buffer<float> weights, deviations;
    Buffer<int> by_level;  ///< The rows.
    HostArray<int> level_starts;
  };

  Stage link(const Neighbourhood& neighbourhood, int first, const std::vector<KrigingSystem>& systems) const;
  static void find_levels(Stage& stage);

  Monitor& monitor_;
  int variograms_;
  std::vector<Stage> stages_;
};

}  // namespace fieldwalk::geo
