#pragma once

#include "spatial/tree.h"

namespace fieldwalk::sph {

/// Masses in a tree whose leaves fill at most one group.
struct Bodies {
  Tree tree;
  Buffer<Vec4> offsets_and_masses;  ///< In the tree's order, each from the centre of its own leaf.
};

Bodies sort_bodies(const Buffer<Vec3d>& positions, const Buffer<float>& masses);

}  // namespace fieldwalk::sph
