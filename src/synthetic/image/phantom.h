// A digital phantom of the chest with a known breathing motion, for the demo, the benchmarks and the tests.
#pragma once

#include "image/scan/scan.h"

namespace fieldwalk::image {

struct Breath {
  double depth = 25;  ///< How far the base of the lungs moves, in mm.
  bool changes_density = false;
  double noise = 15;   ///< In Hounsfield units.
  bool slides = true;  ///< The ribs take only the outward part of the motion, so the lungs slide along them.

  /// The true field within the lungs.
  Vec3d motion(Vec3d position) const;
};

/// Two synthetic chest scans with vessel trees and ribs, in Hounsfield units: breathed out, and breathed in.
struct Phantom {
  Breath breath;
  HostVolume fixed, fixed_mask, moving, moving_mask;

  Scan fixed_scan() const { return {fixed, fixed_mask}; }
  Scan moving_scan() const { return {moving, moving_mask}; }

  /// The mean distance from the true field within the fixed lungs, in mm.
  double error_of(const HostField& field) const;
};

/// A cube of 320 mm, with this many voxels along each side.
Phantom lung_phantom(int side, const Breath& breath = {});

/// A CT's tissues as MRI might show them: air and bone are dark, soft tissue is bright, and the gain drifts.
HostVolume in_mri_contrast(const HostVolume& ct);

}  // namespace fieldwalk::image
