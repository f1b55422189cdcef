// A job's block model: the grid that was laid, each domain's blocks and their masses, and the cutoffs to report at.
#pragma once

#include "base/parallel_sums.h"
#include "geo/domain/block_domains.h"
#include "geo/reserves/reserves.h"
#include "geo/workflow/simulated_domains.h"
#include "geo/workflow/study.h"

namespace fieldwalk::geo {

class BlockSet {
 public:
  /// One domain's blocks, of which there may be none.
  struct Part {
    BlockModel model;
    HostArray<int> places;               ///< Among all the blocks.
    HostArray<double> masses;            ///< The density times the volume, in cells of the grid.
    std::optional<double> mean_density;  ///< If densities were estimated from a column.

    /// By mass, of the blocks that have a grade. `grade_of` takes a place among all the blocks.
    template <class GradeOf>
    double mean_grade(const GradeOf& grade_of) const {
      return parallel_mean(
          std::ssize(places), [&](Index i) { return grade_of(places[i]); }, [&](Index i) { return masses[i]; });
    }
  };

  /// It clips the domains to the topography. If they are simulated, a block is in each part that it is ever in.
  BlockSet(Device& device, Monitor& monitor, Study& study, bool simulates_domains = false);

  const BlockModel& model() const { return all_.model; }

  /// One for each of the deposit's domains.
  const std::vector<Part>& parts() const { return parts_; }

  // For each block. Fractions are empty unless blocks are partial, and densities unless they may differ.
  const HostArray<int>& domains() const { return all_.domains; }
  const std::vector<double>& fractions() const { return all_.fractions; }
  const std::vector<double>& densities() const { return densities_; }

  /// Empty unless the domains are simulated. `domains` then has the likeliest.
  const DomainRealisations& realised() const { return realised_; }

  /// Of each block, in a realisation of the domains or else in its likeliest.
  std::vector<double> masses(std::optional<Index> realisation = {}) const;

  /// Of one block in its likeliest domain, without a pass over them all.
  double mass(int block) const;

  const CutoffGrade& cutoff_grade() const { return cutoff_grade_; }

  /// Of the grade that cutoffs apply to. Without a [reserves] section, tonnes and metal are NaN.
  const Reserves& reserves() const { return reserves_[cutoff_grade_.variable]; }

  OreCurves empty_curves(Index realisations) const { return {reserves_, cutoff_grade_, realisations}; }

 private:
  void divide(Monitor& monitor, const Deposit& deposit, DomainBlocks found);
  void choose_cutoffs(Monitor& monitor, const Study& study);
  void find_masses(Device& device, Monitor& monitor, Deposit& deposit, std::size_t number);

  DomainBlocks all_;
  std::vector<Part> parts_;
  std::vector<int> numbers_;  ///< Of their domains.
  std::vector<double> densities_;
  DomainRealisations realised_;
  CutoffGrade cutoff_grade_;
  std::vector<Reserves> reserves_;
};

}  // namespace fieldwalk::geo
