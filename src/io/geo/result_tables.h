// The CSV files of the geo commands. docs/geo.md gives their columns.
#pragma once

#include "geo/drillholes.h"
#include "geo/kriging.h"
#include "geo/simulation.h"
#include "io/file.h"

namespace fieldwalk::io {

void write_samples(const Path& path, const geo::Samples& samples, const std::vector<double>& weights,
                   const std::vector<double>& scores);
void write_traces(const Path& path, const std::vector<geo::TracePoint>& points);
void write_blocks(const Path& path, const geo::BlockModel& model, const geo::KrigedBlocks& blocks);
void write_blocks(const Path& path, const geo::BlockModel& model, const geo::SimulatedBlocks& blocks);
void write_grade_tonnage(const Path& path, const geo::KrigedBlocks& blocks);
void write_grade_tonnage(const Path& path, const geo::SimulatedBlocks& blocks);

}  // namespace fieldwalk::io
