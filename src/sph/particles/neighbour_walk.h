// Launches a sum over neighbours.
#pragma once

#include "compute/launch.h"
#include "sph/particles/bodies.h"
#include "sph/particles/neighbour_walk.shared.h"

namespace fieldwalk::sph {

/// For sums in which a pair acts if either reaches the other. Both are in the tree's order.
struct Reaches {
  Buffer<float> of_bodies, of_nodes;
};

/// The kernel's parameters begin with FW_WALK_PARAMETERS.
template <class Kernel, class... Arguments>
void launch_walk(const Kernel& kernel, const Bodies& bodies, Period period, const Reaches& reaches,
                 Arguments&&... arguments) {
  const Tree& tree = bodies.tree;
  const int shares = shares_for(bodies, 4);
  launch(tree.device(), kernel, shares * tree.leaves.size(), WalkArgs{period, shares}, tree.nodes, tree.leaves,
         tree.order, bodies.offsets_and_masses, bodies.targets, reaches.of_nodes, reaches.of_bodies,
         std::forward<Arguments>(arguments)...);
}

}  // namespace fieldwalk::sph
