// Copies between a tile and the volume that it is a part of, on the host or on the device.
#pragma once

#include "grid/tiles.h"

namespace fieldwalk {

/// Fills a buffer with a box of a part.
void load_box(const TiledPart& part, const VoxelBox& box, Buffer<float>& to);

/// Gives a part the `core` of a buffer that holds `box`.
void store_box(const TiledPart& part, const VoxelBox& box, const VoxelBox& core, const Buffer<float>& from);

}  // namespace fieldwalk
