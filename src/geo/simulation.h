#pragma once

#include <functional>

#include "geo/block_statistics.shared.h"
#include "geo/reserves.h"
#include "geo/turning_bands.h"

namespace fieldwalk::geo {

struct SimulatedBlocks {
  HostArray<BlockStatistics> statistics;
  GradeTonnage grade_tonnage;
};

/// Takes the grades of the blocks from `first` onwards, as one row for each realisation.
using TileSink = std::function<void(Index first, const Buffer<float>& grades)>;

/// Simulates the samples' `scores`, turns them back into grades, and averages those to blocks. Without scores, the
/// samples' values are Gaussian already.
SimulatedBlocks simulate(Device& device, Monitor& monitor, const Samples& samples, const std::vector<double>& scores,
                         const BlockModel& model, const SimulationSettings& settings, const Reserves& reserves,
                         const TileSink& sink = {});

}  // namespace fieldwalk::geo
