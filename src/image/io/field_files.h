// The files of the workflows that take a field: a stored image to warp, and the inputs and the table of an evaluation.
#pragma once

#include "image/io/image_file.h"
#include "image/workflow/evaluation.h"
#include "io/output.h"

namespace fieldwalk::image {

/// A field, or a linear transform as one. It lies on the grid of the image `like`, if that is given, and else on its
/// own, or a linear one on `image_grid`.
Field read_warp(Device& device, Monitor& monitor, const io::Path& path, const io::Path& like, const Grid& image_grid,
                io::CommonDimensions& dimensions);

/// Nearest-neighbour interpolation keeps the image's type, and the others give float32.
io::StoredImage warp_stored(const io::StoredImage& image, const Field& field, const WarpSettings& settings);

/// A path is empty if it was not given.
struct EvaluationFiles {
  io::Path field;
  FixedAndMoving<io::Path> points, masks;
  io::Path moving_like;

  void describe(Schema& schema);
};

struct EvaluationInput {
  EvaluationData data;
  std::vector<std::string> labels;  ///< Of the fixed landmarks.
};

EvaluationInput read_evaluation(const EvaluationFiles& files, Monitor& monitor);

/// Matches the names that `write_evaluation` may give.
inline constexpr const char* evaluation_file_names = R"(landmarks\.csv)";

void write_evaluation(io::ResultFolder& folder, const EvaluationInput& input, const Evaluation& result);

}  // namespace fieldwalk::image
