#pragma once

#include <optional>

#include "spatial/box.h"
#include "spatial/tree.h"

namespace fieldwalk {

/// A tree whose nodes are cells of the cube of `frame`, so that trees of different points split space alike.
Tree build_tree(const Buffer<Vec3d>& points, int leaf_size, const std::optional<Box>& frame);

}  // namespace fieldwalk
