#include "image/features/surface.h"

#include "compute/algorithms.h"
#include "grid/smooth.h"
#include "image/features/cut_faces.h"
#include "mesh/marching_cubes.h"
#include "spatial/morton.h"

namespace fieldwalk::image {

Mesh mask_surface(const Volume& mask) {
  Mesh mesh = marching_cubes(smooth(mask, {0.7, 0.7, 0.7}), 0.5f);
  // Smoothing erases a mask that is only a voxel thick.
  return mesh.vertices.size() > 0 ? std::move(mesh) : marching_cubes(mask, 0.5f);
}

Surface sample_surface(Mesh mesh, const Grid& grid) {
  Surface surface{sort_along_curve(mesh.vertices, FW_LANES).points};
  surface.closest = {surface.vertices, grid.centre()};
  surface.samples = subsample(surface.vertices, 4000);
  surface.cuts = upload(surface.vertices.device(), find_cut_faces(surface.samples.download(), grid));
  return surface;
}

Buffer<Vec3d> subsample(const Buffer<Vec3d>& points, Index count) {
  const Index stride = max<Index>(1, (points.size() + count / 2) / count);
  return gather(points, every_nth(points.device(), points.size(), stride));
}

}  // namespace fieldwalk::image
