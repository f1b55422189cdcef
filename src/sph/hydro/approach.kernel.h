// Limits the step by gas that is on its way, as the tree-based criterion of Springel (2010) does. Neighbours alone
// cannot tell of a cold cloud that will arrive within the step.
#pragma once

#include "sph/particles/gas_state.shared.h"
#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

FW_KERNEL(bound_velocities, Index item, SizeClass pass, FW_IN(Node) nodes, FW_IN(int) order, FW_IN(Vec4) motions,
          FW_OUT(VelocityBox) boxes) {
  const Node node = nodes[item];
  if (!is_due(node, pass)) return;
  Vec3 low = vec3(INFINITY, INFINITY, INFINITY);
  Vec3 high = -low;
  if (is_leaf(node)) {
    for (int i = first_point(node); i < first_point(node) + node.count; ++i) {
      low = min(low, xyz(motions[order[i]]));
      high = max(high, xyz(motions[order[i]]));
    }
  } else {
    FW_EACH_PART(part, nodes, node, pass) {
      low = min(low, unpack(boxes[part].low));
      high = max(high, unpack(boxes[part].high));
    }
  }
  const VelocityBox box = {pack(low), pack(high)};
  boxes[item] = box;
}

/// When two intervals may first come within `margin`. The other lies at `offset`, and its velocity against ours is
/// from `low` to `high`. In a period that is not 0, it may also come round from behind.
FW_FN float time_to_meet(float offset, float margin, float low, float high, float period) {
  if (period > 0) offset -= period * floor(offset / period + 0.5f);
  const float gap = fabs(offset) - margin;
  if (gap <= 0) return 0;
  const float directly = fast_divide(gap, max(offset > 0 ? -low : high, 1e-30f));
  const float around = fast_divide(period - gap - 2 * margin, max(offset > 0 ? high : -low, 1e-30f));
  return period > 0 ? min(directly, around) : directly;
}

/// The longest step in which no gas of `node` comes nearer than `reach` to the leaf, or else passes it by more.
FW_FN float time_to_approach(Node leaf, VelocityBox own, Node node, VelocityBox other, float reach, Vec3 period) {
  const Vec3 offset = offset_between(centre_place(leaf), centre_place(node));
  const Vec3 margin = unpack(leaf.extent) + unpack(node.extent) + reach;
  const Vec3 low = unpack(other.low) - unpack(own.high);
  const Vec3 high = unpack(other.high) - unpack(own.low);
  const Vec3 times = vec3(time_to_meet(offset.x, margin.x, low.x, high.x, period.x),
                          time_to_meet(offset.y, margin.y, low.y, high.y, period.y),
                          time_to_meet(offset.z, margin.z, low.z, high.z, period.z));
  const float speed = largest_component(max(high, -low));
  return speed > 0 ? max(largest_component(times), fast_divide(reach, speed)) : INFINITY;
}

/// An item is a leaf. The far nodes stand for the gas of other ranks.
FW_KERNEL(limit_by_approach, Index item, Vec3 period, FW_IN(Node) nodes, FW_IN(VelocityBox) boxes, FW_IN(int) leaves,
          FW_IN(int) order, FW_IN(Uint32) leaf_targets, FW_IN(float) smoothing_lengths, int far_count,
          FW_IN(Node) far_nodes, FW_IN(VelocityBox) far_boxes, FW_OUT(float) max_timestep) {
  const Uint32 targets = leaf_targets[item];
  if (targets == 0) return;
  const Node leaf = nodes[leaves[item]];
  const VelocityBox own = boxes[leaves[item]];
  float longest = 0;
  float reach = INFINITY;
  for (Uint32 left = targets; left; left &= left - 1) {
    const int i = order[first_point(leaf) + lowest_bit(left)];
    longest = max(longest, max_timestep[i]);
    reach = min(reach, smoothing_lengths[i]);
  }
  float limit = longest;
  // These are coarse, so they would hold back a shear flow if they were taken as strictly.
  for (int i = 0; i < far_count; ++i)
    limit = min(limit, time_to_approach(leaf, own, far_nodes[i], far_boxes[i], reach, period));
  for (int at = 0; at >= 0;) {
    const Node node = nodes[at];
    const float time = time_to_approach(leaf, own, node, boxes[at], 0.5f * reach, period);
    if (is_leaf(node)) limit = min(limit, time);
    at = time < limit ? node.more : node.next;
  }
  for (Uint32 left = limit < longest ? targets : 0; left; left &= left - 1) {
    const int i = order[first_point(leaf) + lowest_bit(left)];
    max_timestep[i] = min(max_timestep[i], limit);
  }
}

}  // namespace fieldwalk::sph
