// GSLIB's conventions: x is east, y north and z up, and angles are in degrees.
#pragma once

#include "base/affine.h"

namespace fieldwalk::geo {

inline double radians(double degrees) { return degrees * (FW_PI / 180); }

/// The azimuth runs clockwise from north, and the dip is negative downwards.
inline Vec3d direction_of(double azimuth, double dip) {
  const double level = std::cos(radians(dip));
  return {std::sin(radians(azimuth)) * level, std::cos(radians(azimuth)) * level, std::sin(radians(dip))};
}

struct Ellipsoid {
  Vec3d radii{1, 1, 1};
  Vec3d angles{};  ///< The azimuth and dip of the first axis, and the roll about it.

  Matrix3 to_unit_ball() const {
    const Vec3d major = direction_of(angles.x, angles.y);
    const Vec3d level = direction_of(angles.x - 90, 0);
    const Vec3d upward = cross(major, level);
    const double cosine = std::cos(radians(angles.z));
    const double sine = std::sin(radians(angles.z));
    return {major / radii.x, (level * cosine + upward * sine) / radii.y, (upward * cosine - level * sine) / radii.z};
  }
};

}  // namespace fieldwalk::geo
