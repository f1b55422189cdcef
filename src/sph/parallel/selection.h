// Finds the parts of a rank's tree that the other ranks need.
#pragma once

#include "comm/route.h"
#include "sph/gravity/gravity.h"
#include "sph/parallel/regions.shared.h"

namespace fieldwalk::sph {

/// The shape of a rank's domain: a tree that is built when the curve is cut, in its frame, and then only refitted. A
/// later tree would gather strays into large boxes that are mostly other ranks' space.
struct DomainTree {
  std::optional<Box> frame;
  float extent;  ///< Half the diagonal of the box around the points of all ranks.
  const Tree& tree;
};

/// What the other ranks want of a tree: neighbours, gravity or both.
struct Wants {
  const Buffer<float>* node_reaches = nullptr;
  Vec3d sides;  ///< Of a periodic box, or 0.
  const Moments* moments = nullptr;
  GravityArgs gravity{};
};

struct Selection {
  Route points;  ///< Those of the opened leaves.
  Route closed;  ///< For gravity, the nodes at which the walk stopped.
};

/// Walks the tree for each other rank, and opens the nodes that any of its regions must see into.
Selection select_for_ranks(Communicator& comm, const Tree& tree, const PerRank<RegionBatch>& regions,
                           const Wants& wants);

/// A rank's own particles at one moment, with their tree. They are the first of the arrays.
struct LocalParticles {
  Communicator& comm;
  const DomainTree& domain_tree;
  const Bodies& bodies;
  const Buffer<Vec3d>& positions;
  const Buffer<float>& masses;
  const Buffer<float>& is_active;  ///< Empty if all are.

  Device& device() const { return bodies.tree.device(); }
  Index size() const { return bodies.tree.points.size(); }

  /// Those of all ranks, from the needs of each particle. Either may be empty.
  PerRank<RegionBatch> regions(const Buffer<float>& opening_tolerances, const Buffer<float>& reaches) const;

  /// One tree of the own particles and those that follow them in these arrays, which are sources alone.
  Bodies with_others(const Buffer<Vec3d>& all_positions, const Buffer<float>& all_masses) const;
};

}  // namespace fieldwalk::sph
