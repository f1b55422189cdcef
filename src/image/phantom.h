#pragma once

#include "image/registration.h"

namespace fieldwalk::image {

/// Two made-up chest scans, in Hounsfield units, between which the lungs move by `phantom_motion` and keep their
/// density.
struct Phantom {
  Scan fixed, moving;
};

/// A cube of 320 mm, with this many voxels along each side.
Phantom lung_phantom(int side);

/// The true field. It reaches 25 mm at the base of the lungs.
Vec3d phantom_motion(Vec3d position);

/// The mean distance from the true field within the fixed lungs, in mm.
double phantom_error(const Phantom& phantom, const HostField& field);

}  // namespace fieldwalk::image
