#pragma once

#include "geo/kriging_system.h"
#include "geo/reserves.h"

namespace fieldwalk::geo {

struct KrigingSettings {
  Variogram variogram;
  Search search;
  std::optional<double> mean;  ///< With one it is simple kriging, and otherwise ordinary.
};

struct KrigedBlocks {
  HostArray<double> estimates, variances;  ///< NaN where there are too few samples.
  HostArray<float> samples;
  GradeTonnage grade_tonnage;
};

KrigedBlocks krige(Device& device, Monitor& monitor, const Samples& samples, const BlockModel& model,
                   const KrigingSettings& settings, const Reserves& reserves);

}  // namespace fieldwalk::geo
