// Maps as pictures, with their colour scale.
#pragma once

#include "report/page.h"
#include "sph/workflow/render.h"

namespace fieldwalk::sph {

struct MapScale {
  report::Scale colours;  ///< Of the values, or of their logarithms.
  bool is_logarithmic;
};

/// The given range, or else one scale for all the maps. That is logarithmic, down by at most four powers of ten, for a
/// density and for what is positive and varies more than tenfold.
MapScale scale_for(const std::vector<DensityMap>& maps, bool is_density = true,
                   const std::optional<std::array<double, 2>>& range = {});

report::Picture paint_map(const DensityMap& map, MapScale scale);

/// With a colour bar and a caption.
report::Picture paint_frame(const DensityMap& map, const View& view, MapScale scale, std::string_view quantity);

}  // namespace fieldwalk::sph
