#include "sph/hydro/approach.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "sph/hydro/approach.kernel.h"

namespace fieldwalk::sph {
namespace {

struct MovingNode {
  Node node;
  VelocityBox velocities;
};

/// A few dozen nodes that together hold all the gas.
std::vector<MovingNode> moving_outline(const Tree& tree, const Buffer<VelocityBox>& boxes) {
  const Buffer<int> outline = outline_of(tree, 24);
  std::vector<MovingNode> moving(outline.size());
  std::ranges::transform(gather(tree.nodes, outline).download(), gather(boxes, outline).download(), moving.begin(),
                         [](Node node, VelocityBox box) { return MovingNode{node, box}; });
  return moving;
}

}  // namespace

Buffer<VelocityBox> velocity_boxes_of(const Tree& tree, const Buffer<Vec4>& motions) {
  Buffer<VelocityBox> boxes(tree.device(), tree.nodes.size());
  for (const SizeClass pass : size_classes(tree))
    launch(tree.device(), bound_velocities, boxes.size(), pass, tree.nodes, tree.order, motions, boxes);
  return boxes;
}

void limit_steps_by_approach(Buffer<float>& max_timestep, const Bodies& gas, const Buffer<VelocityBox>& boxes,
                             const Buffer<float>& smoothing_lengths, Period period, Communicator& comm) {
  const Tree& tree = gas.tree;
  Device& device = tree.device();
  std::vector<Node> far_nodes;
  std::vector<VelocityBox> far_boxes;
  if (!comm.is_serial()) {
    const PerRank<MovingNode> outlines = comm.all_gather_v<MovingNode>(moving_outline(tree, boxes));
    for (int rank = 0; rank < comm.size(); ++rank) {
      if (rank == comm.rank()) continue;
      for (const auto& [node, velocities] : outlines.of(rank)) {
        far_nodes.push_back(node);
        far_boxes.push_back(velocities);
      }
    }
  }
  launch(device, limit_by_approach, tree.leaves.size(), to_vec3(period.sides), tree.nodes, boxes, tree.leaves,
         tree.order, gas.targets, smoothing_lengths, static_cast<int>(far_nodes.size()), upload(device, far_nodes),
         upload(device, far_boxes), max_timestep);
}

}  // namespace fieldwalk::sph
