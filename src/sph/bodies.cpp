#include "sph/bodies.h"

#include "compute/launch.h"
#include "sph/bodies.kernel.h"

namespace fieldwalk::sph {

Bodies sort_bodies(const Buffer<Vec3d>& positions, const Buffer<float>& masses) {
  Device& device = positions.device();
  Bodies bodies{build_tree(positions, FW_LANES), {device, positions.size()}};
  const Tree& tree = bodies.tree;
  launch(device, place_bodies, tree.leaves.size(), tree.nodes, tree.leaves, tree.points, tree.order, masses,
         bodies.offsets_and_masses);
  return bodies;
}

}  // namespace fieldwalk::sph
