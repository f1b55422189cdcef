#pragma once

#include "geo/samples.h"

namespace fieldwalk::geo {

/// Cell declustering (Deutsch 1989), averaged over shifted origins. The weights average 1; a cell of 0 makes them
/// equal.
std::vector<double> declustering_weights(const Samples& samples, double cell, int origins);

/// Of the cells up to a quarter of the samples' extent, the one that moves their mean the most.
double choose_declustering_cell(const Samples& samples, int origins);

double weighted_mean(const std::vector<double>& values, const std::vector<double>& weights);

}  // namespace fieldwalk::geo
