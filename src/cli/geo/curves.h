#pragma once

#include "cli/geo/block_set.h"

namespace fieldwalk::cli {

/// A job's grade and tonnage, by domain and in all, as files and in the report.
class Curves {
 public:
  /// Kriging has no realisations.
  Curves(const Deposit& deposit, const BlockSet& blocks, std::optional<int> realisations);

  geo::GradeTonnage& of_part(std::size_t part) { return parts_[part]; }

  void write(io::ResultFolder& folder) const;
  void report(report::Page& page) const;

 private:
  struct Quantity {
    std::string name;
    double geo::Ore::* member;
  };

  geo::GradeTonnage total() const;
  io::Columns columns(const std::vector<geo::GradeTonnage>& curves) const;
  std::vector<Quantity> reported_quantities() const;
  void add_table(report::Page& page, const geo::GradeTonnage& curve) const;

  const Deposit& deposit_;
  const BlockSet& blocks_;
  bool has_spread_, has_ounces_;
  std::vector<geo::GradeTonnage> parts_;
};

}  // namespace fieldwalk::cli
