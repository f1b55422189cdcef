// How well two label images agree, label by label: Dice's coefficient, and the distances between their surfaces (Taha
// and Hanbury 2015). A surface is the centres of the voxels that share a face with another label or with the border.
#pragma once

#include <array>
#include <map>

#include "grid/volume.h"

namespace fieldwalk::image {

/// Whether every value is NaN or a whole number that single precision tells from its neighbours.
bool holds_labels(const HostVolume& volume);

/// The values other than 0 and NaN, in order.
std::vector<int> labels_in(const HostVolume& labels);

/// The label wherever a mask is neither 0 nor NaN.
HostVolume as_one_label(HostVolume mask, int label);

/// Distances are in mm, and NaN unless both images have the label.
struct Agreement {
  double dice = 0;
  double hausdorff95 = NAN;            ///< The larger of the two directions' 95th percentiles.
  double mean_surface_distance = NAN;  ///< Over the voxels of both surfaces.
};

/// With their names in tables and summaries.
inline constexpr std::array<std::pair<const char*, double Agreement::*>, 3> agreement_measures{
    {{"dice", &Agreement::dice},
     {"hausdorff95", &Agreement::hausdorff95},
     {"mean_surface_distance", &Agreement::mean_surface_distance}}};

/// For each label of either image. They lie on one grid.
std::map<int, Agreement> compare_labels(Device& device, const HostVolume& first, const HostVolume& second);

}  // namespace fieldwalk::image
