#include "io/geo/result_tables.h"

#include "io/csv_writer.h"

namespace fieldwalk::io {

void write_samples(const Path& path, const geo::Samples& samples, const std::vector<double>& weights,
                   const std::vector<double>& scores) {
  const bool has_holes = !samples.holes.empty();
  write_csv(path, std::string("x,y,z,value,weight,score") + (has_holes ? ",hole" : ""), samples.size(),
            [&](CsvRow& row, Index i) {
              row << samples.positions[i] << samples.values[i] << weights[i] << scores[i];
              if (has_holes) row << samples.holes[i];
            });
}

void write_traces(const Path& path, const std::vector<geo::TracePoint>& points) {
  write_csv(path, "hole,depth,x,y,z", std::ssize(points),
            [&](CsvRow& row, Index i) { row << points[i].hole << points[i].depth << points[i].position; });
}

void write_blocks(const Path& path, const geo::BlockModel& model, const geo::KrigedBlocks& blocks) {
  write_csv(path, "x,y,z,estimate,variance,samples", model.size(), [&](CsvRow& row, Index i) {
    row << model.grid.centre(model.cells[i]) << blocks.estimates[i] << blocks.variances[i] << blocks.samples[i];
  });
}

void write_blocks(const Path& path, const geo::BlockModel& model, const geo::SimulatedBlocks& blocks) {
  write_csv(path, "x,y,z,mean,variance,p10,p50,p90", model.size(), [&](CsvRow& row, Index i) {
    const geo::BlockStatistics& block = blocks.statistics[i];
    row << model.grid.centre(model.cells[i]) << block.mean << block.variance << block.p10 << block.p50 << block.p90;
  });
}

void write_grade_tonnage(const Path& path, const geo::KrigedBlocks& blocks) {
  const std::vector<double>& cutoffs = blocks.grade_tonnage.cutoffs();
  write_csv(path, "cutoff,blocks,tonnes,grade,metal", std::ssize(cutoffs), [&](CsvRow& row, Index i) {
    const geo::Ore ore = blocks.grade_tonnage.at(i);
    row << cutoffs[i] << ore.blocks << ore.tonnes << ore.grade << ore.metal;
  });
}

void write_grade_tonnage(const Path& path, const geo::SimulatedBlocks& blocks) {
  std::string header = "cutoff";
  for (const char* name : {"tonnes", "grade", "metal", "blocks"})
    header += fmt::format(",{0}_mean,{0}_p10,{0}_p50,{0}_p90", name);
  const std::vector<double>& cutoffs = blocks.grade_tonnage.cutoffs();
  write_csv(path, header, std::ssize(cutoffs), [&](CsvRow& row, Index i) {
    row << cutoffs[i];
    for (const auto quantity : {&geo::Ore::tonnes, &geo::Ore::grade, &geo::Ore::metal, &geo::Ore::blocks}) {
      const geo::GradeTonnage::Spread spread = blocks.grade_tonnage.spread(i, quantity);
      row << spread.mean << spread.p10 << spread.p50 << spread.p90;
    }
  });
}

}  // namespace fieldwalk::io
