// Friends of friends by a union-find without locks (Jaiganesh and Burtscher 2018). A root is only ever hooked under a
// lower place, so each group ends under its lowest, in whatever order the threads run. A stale parent is still one of
// the same group. All points of a node whose diagonal is under the linking length are friends, and one link serves for
// them.
#pragma once

#include "compute/lanes.shared.h"
#include "spatial/descent.shared.h"
#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

FW_FN bool is_compact(Node node, float linking_length) {
  return 4.00001f * dot(unpack(node.extent), unpack(node.extent)) < linking_length * linking_length;
}

/// Each point starts under the first of the largest compact node around it.
FW_KERNEL(link_compact_nodes, Index item, float linking_length, FW_IN(Node) nodes, FW_OUT(int) parents) {
  Subtree around = {nodes[0], 0};
  while (!is_compact(around.node, linking_length) && !is_leaf(around.node)) around = child_holding(nodes, around, item);
  parents[item] = is_compact(around.node, linking_length) ? around.first : (int)item;
}

/// It halves the path on its way.
FW_FN int root_of(FW_GLOBAL int* parents, int point) {
  for (int parent = parents[point]; parent != point; parent = parents[point]) {
    const int above = parents[parent];
    if (above != parent) parents[point] = above;
    point = above;
  }
  return point;
}

/// Returns a point at or near the root of both.
FW_FN int join_groups(FW_GLOBAL int* parents, int one, int other) {
  for (one = root_of(parents, one), other = root_of(parents, other); one != other;) {
    const int higher = max(one, other);
    other = min(one, other);
    const int parent = compare_and_swap(parents + higher, higher, other);
    one = parent == higher ? other : root_of(parents, parent);
  }
  return one;
}

FW_FN bool needs_images(Vec3d position, Vec3d sides, double reach) {
  return smallest_component(min(position, sides - position)) <= reach;
}

/// Each point looks only for the friends that come before it.
FW_KERNEL(link_friends, Index item, Period period, double linking_length, FW_IN(Node) nodes, FW_IN(Vec3d) points,
          FW_OUT(int) parents) {
  const double squared_length = linking_length * linking_length;
  const float limit = gap_limit(squared_length);
  const int images = needs_images(points[item], period.sides, linking_length) ? period.images : 1;
  int own = parents[item];
  for (int image = 0; image < images; ++image) {
    const Vec3d position = points[item] + image_shift(period, image);
    const Place place = place_of(position);
    for (int at = 0, first = 0; at >= 0 && first < item;) {
      const Node node = nodes[at];
      const bool is_whole = is_compact(node, (float)linking_length);
      const bool is_open = gap_squared(node, place) <= limit && !(is_whole && root_of(parents, first) == own);
      if (is_open && !is_leaf(node)) {
        at = node.more;
        continue;
      }
      for (int other = first; is_open && other < min(first + node.count, (int)item); ++other) {
        const Vec3d offset = points[other] - position;
        if (dot(offset, offset) > squared_length) continue;
        own = join_groups(parents, own, other);
        if (is_whole) break;
      }
      first += node.count;
      at = node.next;
    }
  }
}

/// `roots` is in the order of the input, where the tree's points begin at `first`.
FW_KERNEL(list_roots, Index item, Index first, FW_IN(int) order, FW_IN(int) parents, FW_OUT(Uint64) roots) {
  int root = (int)item;
  while (parents[root] != root) root = parents[root];
  roots[first + order[item]] = (Uint64)root;
}

/// Gives each particle outside the tree the root of its nearest point within `farthest`, or else the count of points.
/// Short searches come first, since a long one would be slow in a halo.
FW_KERNEL(attach_to_nearest, Index item, Period period, double farthest, Index first, FW_IN(Node) nodes,
          FW_IN(int) order, FW_IN(Vec3d) points, FW_IN(Vec3d) positions, FW_OUT(Uint64) roots) {
  const int count = nodes[0].count;
  const Index i = item < first ? item : item + count;
  int nearest = -1;
  for (int divisor = 64; divisor > 0 && nearest < 0; divisor /= 4) {
    const double reach = farthest / divisor;
    double nearest_squared = reach * reach;
    for (int image = 0; image < (needs_images(positions[i], period.sides, reach) ? period.images : 1); ++image) {
      const Vec3d position = positions[i] + image_shift(period, image);
      for (int at = 0; (at = next_leaf_near(nodes, at, place_of(position), gap_limit(nearest_squared))) >= 0;
           at = nodes[at].next) {
        for (int j = first_point(nodes[at]); j < first_point(nodes[at]) + nodes[at].count; ++j) {
          const double squared = dot(points[j] - position, points[j] - position);
          if (squared < nearest_squared) nearest = j;
          nearest_squared = min(nearest_squared, squared);
        }
      }
    }
  }
  roots[i] = nearest < 0 ? (Uint64)count : roots[first + order[nearest]];
}

/// `unattached` is the root of the particles that are in no group.
FW_KERNEL(flag_large_groups, Index item, Index min_members, Uint64 unattached, FW_IN(int) starts, FW_IN(Uint64) roots,
          FW_OUT(int) flags) {
  flags[item] = starts[item + 1] - starts[item] >= min_members && roots[starts[item]] != unattached;
}

/// The members of a group follow each other in the sorted list.
struct GroupSums {
  Vec3d centre;
  double mass;
  int first, count;
};

/// Each member counts in its image nearest to the first one.
FW_GROUP_KERNEL(sum_groups, Index group, Vec3d sides, FW_IN(int) runs, FW_IN(int) starts, FW_IN(int) members,
                FW_IN(Vec3d) positions, FW_IN(double) masses, FW_OUT(GroupSums) groups) {
  FW_SHARED Vec3d moments[FW_LANES];
  FW_SHARED double lane_masses[FW_LANES];
  const int first = starts[runs[group]];
  const int count = starts[runs[group] + 1] - first;
  const Vec3d origin = positions[members[first]];
  FW_EACH_LANE {
    Vec3d moment = vec3d(0, 0, 0);
    double mass = 0;
    for (int member = lane; member < count; member += FW_LANES) {
      const int i = members[first + member];
      moment += nearest_image(positions[i] - origin, sides) * masses[i];
      mass += masses[i];
    }
    moments[lane] = moment;
    lane_masses[lane] = mass;
  }
  sync_lanes();
  FW_EACH_LANE_IN(1) {
    for (int other = 1; other < FW_LANES; ++other) {
      moments[0] += moments[other];
      lane_masses[0] += lane_masses[other];
    }
    const Vec3d centre = lane_masses[0] > 0 ? origin + moments[0] / lane_masses[0] : origin;
    const GroupSums sums = {image_in_box(centre, sides), lane_masses[0], first, count};
    groups[group] = sums;
  }
}

}  // namespace fieldwalk::sph
