// A group's walk over its neighbours as a loop: each turn stages one leaf, and says which of its bodies are near.
#pragma once

#include "sph/particles/group.shared.h"

namespace fieldwalk::sph {

struct WalkScratch {
  Vec4 staged[FW_LANES];
  float floats[FW_LANES];
  Votes votes;
};

/// If the last two are not null, a body is also near where it reaches a target. They are in the tree's order.
struct WalkedTree {
  FW_GLOBAL const Node* nodes;
  FW_GLOBAL const Vec4* bodies;
  FW_GLOBAL const float* node_reaches;
  FW_GLOBAL const float* body_reaches;
};

struct NeighbourWalk {
  float longest_reach;
  int image, at;
  int first;    ///< The staged leaf's first body.
  Uint32 near;  ///< A bit for each of its bodies that may be in reach.
};

FW_FN NeighbourWalk begin_walk(FW_LOCAL WalkScratch* scratch, const float* reaches) {
  const NeighbourWalk walk = {largest_of_lanes(scratch->floats, reaches), 0, 0, 0, 0};
  return walk;
}

/// Returns false at the end.
FW_FN bool stage_next_leaf(NeighbourWalk* walk, FW_LOCAL WalkScratch* scratch, WalkedTree tree, Period period,
                           Node target_leaf, const LaneVectors* offsets, const float* reaches) {
  for (; walk->image < period.images; ++walk->image, walk->at = 0) {
    const Place origin = image_of(target_leaf, period, walk->image);
    const int at =
        next_leaf_in_reach(&scratch->votes, tree.nodes, tree.node_reaches, walk->at, origin, offsets, reaches);
    if (at < 0) continue;
    const Node leaf = tree.nodes[at];
    stage_bodies(scratch->staged, leaf, origin, tree.bodies);
    walk->at = leaf.next;
    walk->first = first_point(leaf);
    float either[FW_SLOTS];
    FW_EACH_LANE {
      either[slot] = max(walk->longest_reach, tree.body_reaches ? tree.body_reaches[walk->first + lane] : 0.0f);
    }
    walk->near = bodies_in_reach(&scratch->votes, scratch->staged, leaf.count, target_leaf, either);
    return true;
  }
  return false;
}

}  // namespace fieldwalk::sph
