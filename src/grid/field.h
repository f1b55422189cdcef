// The algebra of displacement fields. Outside its grid a field goes on from its border, because zeros there fold space.
#pragma once

#include "grid/volume.h"

namespace fieldwalk {

/// Moves a point by `first` and then by `second`. The result lies on the first's grid.
Field compose(const Field& first, const Field& second);

/// Moves a point by the field, and then by the map.
Field followed_by(Field field, const Affine& map);

/// The flow of a stationary velocity over unit time, by scaling and squaring (Arsigny and others 2006).
Field exponentiate(const Field& velocity);

/// The field on `grid` that undoes this one.
Field invert(const Field& field, const Grid& grid);

/// The factor by which each voxel's volume changes. Space folds where it is not positive.
Volume jacobian(const Field& field);

/// Smooths the field where it shrinks a corner of a cell to under `floor` of its volume, until none is left or the
/// passes are spent. Returns whether none is left.
bool unfold(Field& field, float floor, int max_passes);

/// Each point plus the field there.
Buffer<Vec3d> move_points(const Field& field, const Buffer<Vec3d>& points);

void scale(Field& field, float factor);

}  // namespace fieldwalk
