// The search neighbourhood: the nearest samples within an ellipsoid, with limits for each octant and each hole.
#pragma once

#include <optional>

#include "comm/distribution.h"
#include "geo/data/samples.h"
#include "geo/variogram/variogram.h"
#include "spatial/search.h"

namespace fieldwalk::geo {

struct Search {
  /// Without one, the search has no limit, and the variogram's anisotropy.
  std::optional<Ellipsoid> ellipsoid;
  int min_samples = 1, max_samples = 24;
  int max_per_octant = 0, max_per_hole = 0;  ///< 0 sets no limit. The octants are the ellipsoid's.
};

/// One pass of a job's search, with the defaults for what it leaves out.
Search search_from(const config::Search& given);

/// Targets, and the numbers among `positions` of those that inform each.
struct Neighbours {
  const Buffer<Vec3d>& positions;
  Buffer<Vec3d> targets;
  Nearest nearest;
  Buffer<Matrix3> frames;  ///< At the targets. Empty unless the anisotropy varies.
  bool may_repeat = true;  ///< Whether many targets may have the same ones.
};

/// An early point would look through all the later ones for its earlier neighbours. So points that omit the later ones
/// come in stages, each with a tree of those so far. A stage has as many as came before it, or else `least`.
std::vector<Range> doubling_stages(Index first, Index end, Index least);

/// A search by ellipsoid distance: a ball search in the coordinates where the ellipsoid is the unit ball. Where the
/// variogram has orientations, the ellipsoid turns with them.
class Neighbourhood {
 public:
  /// `holes` numbers the hole of each of the first positions. It may be empty.
  Neighbourhood(Monitor& monitor, Buffer<Vec3d> positions, const std::vector<int>& holes, const Search& search,
                const Variogram& variogram);

  /// Keeps `quota` places for the nearest of the first `count` positions, so that the others cannot crowd them out. The
  /// neighbours then come without distances.
  void reserve(Index count, int quota);

  Neighbours around(Buffer<Vec3d> targets) const { return find(std::move(targets), {}, omit_nothing); }

  /// The targets are some of the positions themselves. `omitted` is one of those in spatial/screen.shared.h.
  Neighbours around_own(const Buffer<int>& selves, int omitted) const;

  /// Each target omits what the position `selves` would, or nothing if that is -1.
  Neighbours find(Buffer<Vec3d> targets, const Buffer<int>& selves, int omitted) const;

  const Buffer<Vec3d>& positions() const { return positions_; }

  /// The positions' numbers from `first` on, in an order that keeps close ones together.
  Buffer<int> order_from(Index first) const;

  /// For a search and its kriging.
  Index bytes_per_target() const { return (orientations_ ? 2 : 1) * (128 + Index{16} * (max_neighbours_ + quota_)); }
  int max_neighbours() const { return max_neighbours_; }

 private:
  Monitor& monitor_;
  Search search_;
  int max_neighbours_;
  Buffer<Vec3d> positions_;
  Buffer<int> holes_;
  std::shared_ptr<const Orientations> orientations_;
  Matrix3 to_unit_ball_;
  Affine to_tree_;
  Tree tree_;
  int quota_ = 0;
  std::optional<Tree> reserved_tree_;
};

}  // namespace fieldwalk::geo
