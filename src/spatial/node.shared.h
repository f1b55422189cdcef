// A node of the tree, and what every walk needs.
//
// - The tree is binary, and a node covers consecutive points of the Morton order. The root is node 0.
// - `more` is the first child, and the second follows it in memory. `next` is the node to visit after skipping this
//   one, or -1 at the end. So a walk is a loop without a stack.
// - A leaf has at most the tree's leaf size of points, and every other node has more.
// - A box is a little larger than its points, by more than the rounding in `gap_squared`.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk {

/// Three floats without the padding of a Vec3.
struct Packed3 {
  float x, y, z;
};

/// A position as the sum of two floats. The difference of two is exact to single precision, however far they lie from
/// the origin, and costs no double-precision work.
struct Place {
  Vec3 high, low;
};

struct Node {
  Packed3 high;  ///< With `low`, the box's centre.
  int more;      ///< In a leaf, the complement of its first point.
  Packed3 low;
  int next;
  Packed3 extent;  ///< Half the box's sides.
  int count;
} __attribute__((aligned(16)));

FW_FN Vec3 unpack(Packed3 v) { return vec3(v.x, v.y, v.z); }

FW_FN Packed3 pack(Vec3 v) {
  const Packed3 packed = {v.x, v.y, v.z};
  return packed;
}

FW_FN Place place_of(Vec3d point) {
  // Rounds to 24 bits. A cast to float and back would too, but GCC 12 drops the pair when it vectorises.
  const Vec3d large = point * 0x1p29;
  const Vec3d high = (point + large) - large;
  const Place place = {to_vec3(high), to_vec3(point - high)};
  return place;
}

FW_FN Vec3 offset_between(Place from, Place to) { return (to.high - from.high) + (to.low - from.low); }

FW_FN Place centre_place(Node node) {
  const Place place = {unpack(node.high), unpack(node.low)};
  return place;
}

FW_FN Vec3d centre_of(Node node) { return to_vec3d(unpack(node.high)) + to_vec3d(unpack(node.low)); }
FW_FN bool is_leaf(Node node) { return node.more < 0; }
FW_FN int first_point(Node leaf) { return ~leaf.more; }

/// The squared distance from a box to the point at `offset` from its centre.
FW_FN float box_gap_squared(Vec3 offset, Vec3 extent) {
  const Vec3 gap = max(fabs(offset) - extent, vec3(0, 0, 0));
  return dot(gap, gap);
}

FW_FN float gap_squared(Node node, Place place) {
  return box_gap_squared(offset_between(place, centre_place(node)), unpack(node.extent));
}

/// What `gap_squared` must exceed before a node surely has no point nearer than this squared distance.
FW_FN float gap_limit(double distance_squared) {
  return distance_squared > 0 ? max((float)distance_squared * 1.000002f, 1e-37f) : -1.0f;
}

/// The first leaf from node `at` onwards whose box is within `limit` of a place, or -1.
FW_FN int next_leaf_near(FW_IN(Node) nodes, int at, Place place, float limit) {
  while (at >= 0) {
    const Node node = nodes[at];
    if (gap_squared(node, place) > limit) {
      at = node.next;
    } else if (is_leaf(node)) {
      break;
    } else {
      at = node.more;
    }
  }
  return at;
}

/// A pass of a sum up the tree. It does the nodes with more than `finished` points and at most `largest`, from their
/// finished descendants. So a few passes serve a tree of any depth, without atomics.
struct SizeClass {
  int finished, largest;
};

FW_FN bool is_due(Node node, SizeClass pass) { return node.count > pass.finished && node.count <= pass.largest; }

/// The first finished node from `at` onwards below `whole`, or -1.
FW_FN int finished_part(FW_IN(Node) nodes, Node whole, int at, SizeClass pass) {
  if (at == whole.next) return -1;
  while (nodes[at].count > pass.finished) at = nodes[at].more;
  return at;
}

/// Loops over the finished nodes that together make up `whole`.
#define FW_EACH_PART(part, nodes, whole, pass)                                  \
  for (int part = finished_part(nodes, whole, (whole).more, pass); (part) >= 0; \
       (part) = finished_part(nodes, whole, (nodes)[part].next, pass))

}  // namespace fieldwalk
