// A resource statement: the blocks' classes, and their grade and tonnage in all, and by domain, class, bench and pit.
#pragma once

#include "geo/reserves/classification.h"
#include "geo/workflow/block_set.h"

namespace fieldwalk::geo {

/// Curves for groups of blocks.
struct Breakdown {
  std::string name;    ///< As it follows "grade_tonnage_".
  std::string column;  ///< That names the groups. Empty if there is only one.
  std::vector<std::string> groups;
  std::vector<OreCurves> curves;
};

/// Each variable's grades in all the blocks, and then any equivalent grade's, in one realisation.
using GradeRows = std::function<std::vector<std::span<const double>>(Index realisation)>;

struct Statement {
  /// There is at least one domain.
  Statement(const Study& study, std::vector<OreCurves> of_domains);

  /// Whether such a job has classes or tables that need its grades again. For any other, `break_down` does nothing.
  static bool reads_realisations(const config::Settings& job);

  /// Does nothing unless the job asks. Without realisations of the cutoffs' grade there are no precisions. The blocks
  /// that fail `is_estimated` stay unclassified.
  void classify(Device& device, Monitor& monitor, const Study& study, const BlockSet& blocks,
                const GradeSource& realised, const std::function<bool(Index)>& is_estimated);

  /// Adds those that the job asks for. Each rank sums its `own` realisations.
  void break_down(Device& device, Monitor& monitor, Communicator& comm, const Study& study, const BlockSet& blocks,
                  Index realisations, Range own, const GradeRows& read);

  OreCurves total;
  std::vector<Breakdown> breakdowns;

  // For each block, or empty.
  std::vector<Byte> classes, is_in_pit;
  HostArray<float> spacings;
  std::array<HostArray<float>, 2> precisions;  ///< Over the volumes of measured and of indicated.
};

}  // namespace fieldwalk::geo
