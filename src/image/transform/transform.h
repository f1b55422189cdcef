// Transforms, which map points of the fixed scan to points of the moving one: an affine map and a displacement field.
// The thin-plate spline has a file of its own.
#pragma once

#include <optional>

#include "grid/volume.h"

namespace fieldwalk::image {

class Transform {
 public:
  virtual ~Transform() = default;

  /// T(x) - x at each voxel of a grid.
  virtual Field displacements(Device& device, const Grid& grid) const = 0;

  /// T(x) for each point.
  virtual Buffer<Vec3d> map(const Buffer<Vec3d>& points) const = 0;

 protected:
  Transform() = default;
  Transform(const Transform&) = default;
  Transform(Transform&&) = default;
  Transform& operator=(const Transform&) = default;
  Transform& operator=(Transform&&) = default;
};

/// About the vector, by its length in radians.
Matrix3 rotation_by(Vec3d turn);

class AffineTransform final : public Transform {
 public:
  explicit AffineTransform(const Affine& affine) : affine_(affine) {}

  Field displacements(Device& device, const Grid& grid) const override;
  Buffer<Vec3d> map(const Buffer<Vec3d>& points) const override;

 private:
  Affine affine_;
};

/// A displacement field on a grid of its own, which is interpolated linearly, and then an affine map.
class DenseTransform final : public Transform {
 public:
  explicit DenseTransform(Field own, const std::optional<Affine>& then = {}) : field(std::move(own)), affine(then) {}

  Field displacements(Device& device, const Grid& grid) const override;
  Buffer<Vec3d> map(const Buffer<Vec3d>& points) const override;

  Field field;
  std::optional<Affine> affine;
};

}  // namespace fieldwalk::image
