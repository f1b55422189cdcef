// The periodic box, which runs from 0 to its sides, and the images of a point in it.
#pragma once

#include "spatial/node.shared.h"

namespace fieldwalk::sph {

/// A walk is made once from each image of its targets. Smoothing lengths stay under half a side, so no pair meets
/// twice.
struct Period {
  Vec3d sides;
  int images;  ///< 1 for open boundaries, 9 for a period in x and y, and 27 for a box.
};

FW_FN double image_step(int digit) { return digit == 2 ? -1.0 : (double)digit; }

FW_FN Vec3d image_shift(Period period, int image) {
  return vec3d(image_step(image % 3), image_step(image / 3 % 3), image_step(image / 9)) * period.sides;
}

FW_FN Place image_of(Node target_leaf, Period period, int image) {
  if (image == 0) return centre_place(target_leaf);
  return place_of(centre_of(target_leaf) + image_shift(period, image));
}

FW_FN double volume_of(Vec3d sides) { return sides.x * sides.y * sides.z; }

/// What must be added to a position to bring it into the box.
FW_FN Vec3d shift_into_box(Vec3d position, Vec3d sides) {
  const Vec3d boxes = position / sides;
  return -vec3d(floor(boxes.x), floor(boxes.y), floor(boxes.z)) * sides;
}

FW_FN Vec3d image_in_box(Vec3d position, Vec3d sides) { return position + shift_into_box(position, sides); }

/// What must be added to an offset to make it the shortest of its images: the minimum image convention.
FW_FN Vec3d shift_to_nearest(Vec3d offset, Vec3d sides) { return shift_into_box(offset + sides * 0.5, sides); }

FW_FN Vec3d nearest_image(Vec3d offset, Vec3d sides) { return offset + shift_to_nearest(offset, sides); }

}  // namespace fieldwalk::sph
