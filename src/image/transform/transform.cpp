#include "image/transform/transform.h"

#include "grid/field.h"
#include "grid/warp.h"
#include "image/transform/spline.h"
#include "spatial/search.h"

namespace fieldwalk::image {

Matrix3 rotation_by(Vec3d turn) {
  const double angle = length(turn);
  if (angle == 0) return identity;
  const Vec3d axis = turn / angle;
  const auto turned = [&](Vec3d v) {
    return v * std::cos(angle) + cross(axis, v) * std::sin(angle) + axis * (dot(axis, v) * (1 - std::cos(angle)));
  };
  return transpose({turned(identity.x), turned(identity.y), turned(identity.z)});
}

Field AffineTransform::displacements(Device& device, const Grid& grid) const {
  return ThinPlateSpline::of(affine_).displacements(device, grid);
}

Buffer<Vec3d> AffineTransform::map(const Buffer<Vec3d>& points) const { return map_points(affine_, points); }

Field DenseTransform::displacements(Device& /*device*/, const Grid& grid) const {
  Field resampled = resample(field, grid);
  return affine ? followed_by(std::move(resampled), *affine) : std::move(resampled);
}

Buffer<Vec3d> DenseTransform::map(const Buffer<Vec3d>& points) const {
  Buffer<Vec3d> moved = move_points(field, points);
  return affine ? map_points(*affine, moved) : std::move(moved);
}

}  // namespace fieldwalk::image
