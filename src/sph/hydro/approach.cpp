#include "sph/hydro/approach.h"

#include "compute/launch.h"
#include "sph/hydro/approach.kernel.h"

namespace fieldwalk::sph {
namespace {

struct MovingNode {
  Node node;
  VelocityBox velocities;
};

/// A few dozen nodes that together hold all the gas.
std::vector<MovingNode> outline_of(const HostArray<Node>& nodes, const HostArray<VelocityBox>& boxes) {
  std::vector<MovingNode> outline;
  for (int at = 0; at >= 0 && nodes[0].count > 0;) {
    const bool is_split = !is_leaf(nodes[at]) && nodes[at].count > nodes[0].count / 24;
    if (!is_split) outline.push_back({nodes[at], boxes[at]});
    at = is_split ? nodes[at].more : nodes[at].next;
  }
  return outline;
}

}  // namespace

void limit_steps_by_approach(Buffer<float>& max_timestep, const Bodies& gas, const HostArray<Node>& nodes,
                             const Buffer<Vec4>& motions, const Buffer<float>& smoothing_lengths, Period period,
                             Communicator& comm) {
  const Tree& tree = gas.tree;
  Device& device = tree.device();
  Buffer<VelocityBox> boxes(device, tree.nodes.size());
  for (const SizeClass pass : size_classes(tree))
    launch(device, bound_velocities, boxes.size(), pass, tree.nodes, tree.order, motions, boxes);
  std::vector<Node> far_nodes;
  std::vector<VelocityBox> far_boxes;
  if (!comm.is_serial()) {
    const PerRank<MovingNode> outlines = comm.all_gather_v<MovingNode>(outline_of(nodes, boxes.download()));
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
