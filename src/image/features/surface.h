// A mask's surface, by marching cubes, with a search for closest points and an even sample of its vertices.
#pragma once

#include "grid/volume.h"
#include "image/features/closest.h"
#include "image/features/cut_faces.shared.h"
#include "mesh/mesh.h"

namespace fieldwalk::image {

/// The boundary of a binary mask, with the steps of its voxels smoothed away.
Mesh mask_surface(const Volume& mask);

/// A surface as registration uses it.
struct Surface {
  Buffer<Vec3d> vertices;  ///< In Morton order.
  ClosestPoints closest;   ///< Among the vertices.
  Buffer<Vec3d> samples;   ///< Some thousands of the vertices, evenly spread, in Morton order.
  Buffer<CutFace> cuts;

  int cut_count() const { return static_cast<int>(cuts.size()); }
};

/// `grid` is that of the mask.
Surface sample_surface(Mesh mesh, const Grid& grid);

/// About `count` of the points, at a fixed stride. In Morton order, that spreads them evenly.
Buffer<Vec3d> subsample(const Buffer<Vec3d>& points, Index count);

}  // namespace fieldwalk::image
