// The files of an evaluation: the landmarks and labels that it reads, and its tables.
#pragma once

#include "image/io/image_file.h"
#include "image/workflow/evaluation.h"
#include "io/output.h"
#include "io/table/columns.h"

namespace fieldwalk::image {

/// A path is empty if it was not given.
struct TruthFiles {
  FixedAndMoving<io::Path> points, masks;

  bool is_empty() const { return points.fixed.empty() && masks.fixed.empty(); }
};

/// Points that are indices count the voxels of these grids.
Truth read_truth(const TruthFiles& files, Monitor& monitor, const FixedAndMoving<std::optional<Grid>>& grids,
                 io::CommonDimensions dimensions);

struct EvaluationFiles {
  std::vector<io::Path> chain;
  TruthFiles truth;
  io::Path moving_like, like;

  void describe(Schema& schema);
};

/// Those of the landmarks and of the labels, with no rows where there are none. The arguments must outlive them.
io::NamedTable landmark_table(const Truth& truth, const Scores& scores);
io::NamedTable label_table(const Scores& scores);

/// Matches the names that `write_scores` may give.
inline constexpr const char* evaluation_file_names = R"((landmarks|labels)\.csv)";

void write_scores(io::ResultFolder& folder, const Truth& truth, const Scores& scores);

}  // namespace fieldwalk::image
