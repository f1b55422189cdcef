// Builds the tree from sorted Morton keys, on the device.
#pragma once

#include <optional>

#include "base/box.h"
#include "compute/buffer.h"
#include "spatial/node.shared.h"

namespace fieldwalk {

/// The one search tree. spatial/node.shared.h gives its invariants.
struct Tree {
  Buffer<Vec3d> points;  ///< In Morton order.
  Buffer<int> order;     ///< Where each of `points` was in the input.
  Buffer<Node> nodes;
  Buffer<int> leaves;  ///< The leaves' node numbers, in order.
  int leaf_size = 0;

  Device& device() const { return points.device(); }
};

/// A tree of no points is one empty leaf. Its nodes are cells of the cube of `frame`, so trees with the same one split
/// space alike.
Tree build_tree(const Buffer<Vec3d>& points, int leaf_size = 16, const std::optional<Box>& frame = {});

/// Moves the tree's points to new positions, given in the order of the input, and fits its boxes to them. Walks stay
/// right, but slow down as the points mix.
void refit_tree(Tree& tree, const Buffer<Vec3d>& points);

/// The passes of a sum up the tree. The first does the leaves.
std::vector<SizeClass> size_classes(const Tree& tree);

/// The nodes that together hold all the points, and are the largest with at most this part of them, or else leaves.
/// They are in the order of the curve.
Buffer<int> outline_of(const Tree& tree, Index parts);

/// For each node, the largest of its points' values, which are in the tree's order.
Buffer<float> node_maxima(const Tree& tree, const Buffer<float>& values);

}  // namespace fieldwalk
