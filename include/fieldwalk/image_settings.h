// The settings of a registration. Each one that `describe` lists is a flag of `fieldwalk image register`, a keyword of
// Python's `register`, and an entry of summary.json.
#pragma once

#include <fieldwalk/detail/value.h>
#include <fieldwalk/image_types.h>

#include <filesystem>
#include <optional>
#include <variant>

namespace fieldwalk::v1::image {

/// New fields go last, since callers may initialise these in order.
struct RegistrationOptions {
  std::optional<Image> fixed_mask, moving_mask;
  std::string method = "accurate";
  std::string stop_after;
  double smoothness = 1;
  std::filesystem::path initial;
  std::string format = "nii.gz";  ///< Of the files that `save` writes.

  /// An affine transform or a displacement field in memory, in place of the file `initial`.
  std::variant<std::monostate, AffineTransform, Image> initial_transform = std::monostate{};

  std::string preset = "auto";
  std::string transform = "deformable";
  std::string metric = "auto";

  /// This is not for callers.
  template <class Schema>
  void describe(Schema& schema) {
    schema.add("preset", preset, "lung is for a chest CT, and general for any other two scans")
        .one_of({"auto", "lung", "general"});
    schema.add("transform", transform, "The last and freest stage").one_of({"rigid", "affine", "deformable"});
    schema.add("metric", metric, "Local correlation, MIND, mutual information or squared differences")
        .one_of({"auto", "lncc", "mind", "mi", "ssd"});
    schema.add("method", method, "accurate fits a free-form deformation by Gauss-Newton, and demons a velocity field")
        .one_of({"accurate", "demons"});
    schema.add("smoothness", smoothness, "Multiplies the regulariser, so larger gives a smoother field")
        .within(0.01, 1000);
    schema.add("initial", initial,
               "The initial transform from fixed to moving: a linear one of ITK, a 4 x 4 matrix, or a field");
    schema.add("stop_after", stop_after, "End after this stage, and so use the masks alone")
        .one_of({"affine", "surface"});
    schema.add("format", format, "File format of the output images").one_of({"nii.gz", "nii", "mha", "nrrd"});
  }
};

}  // namespace fieldwalk::v1::image

namespace fieldwalk::v1::detail {

/// Checks a table of keywords, and gives them to their fields.
FIELDWALK_API void assign(image::RegistrationOptions& options, const Value& keywords);
FIELDWALK_API std::vector<std::string> registration_keywords();

}  // namespace fieldwalk::v1::detail
