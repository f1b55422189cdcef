#pragma once

#include "cli/job.h"
#include "io/geo/job_file.h"

namespace fieldwalk::cli {

/// What the three commands share: from a job's raw tables to its samples, weights and blocks. The settings gain the
/// columns, the composite length and the declustering cell that were chosen.
class Deposit {
 public:
  /// Reads the job and its inputs, and prepares the samples.
  Deposit(Job& job, const io::Path& job_file, const io::ResultFolder& folder);

  const io::GeoJob& settings() const { return settings_; }
  const std::vector<geo::Drillhole>& holes() const { return holes_; }
  const geo::Samples& samples() const { return samples_; }
  std::string value_name() const;

  std::vector<double> declustering_weights();
  geo::BlockModel blocks();

  /// Without a [reserves] section, tonnes and metal are NaN.
  geo::Reserves reserves(const geo::BlockGrid& grid) const;

 private:
  geo::Samples composite(io::DrillholeTables& tables) const;

  Job& job_;
  io::GeoJob settings_;
  std::vector<geo::Drillhole> holes_;
  std::optional<Solid> solid_;
  Box solid_box_;
  geo::Samples samples_;
};

}  // namespace fieldwalk::cli
