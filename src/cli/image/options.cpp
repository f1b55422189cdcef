// The commands of `fieldwalk image`, and their options.
#include "cli/image/commands.h"

namespace fieldwalk::cli {
namespace {

Option& add_source(Schema& schema, const std::string& key, io::ImageSource& source, const std::string& help) {
  Option& path = schema.add(key, source.path, help + ": a file, or a folder of DICOM slices").required();
  schema.add("series", source.series, "Which DICOM series, if the folder holds several: its place in the list, or UID");
  schema.add("series_number", source.series_number, "The same, by its Series Number").excludes("series");
  schema.add("phase", source.phase, "Which volume of a 4-D image, from 0").at_least(0);
  return path;
}

struct MaskArguments : io::ImageSource {
  void describe(Schema& schema) { add_source(schema, "ct", *this, "A chest CT").positional(); }
};

struct ConvertArguments : io::ImageSource {
  void describe(Schema& schema) {
    add_source(schema, "image", *this, "The image").positional();
    schema.add("resample", resample, "Put a sheared grid, or tilted or uneven slices, on a square grid")
        .one_of(io::resampling_names);
  }
};

constexpr const char* chain_help =
    "A field in LPS millimetres, or a transform of ITK or ANTs. Repeat it for a chain: a fixed point passes through "
    "them in the order given, as with antsApplyTransforms -t";

void add_transforms(Schema& schema, ChainArguments& arguments, const std::string& like_help) {
  schema
      .add("transforms", arguments.chain,
           "Fields, or transforms of ITK or ANTs; a fixed point passes through them in the order given")
      .positional()
      .required();
  schema.add("like", arguments.like, like_help + "; by default the first field's, and a linear result needs none");
}

struct ComposeArguments : ChainArguments {
  void describe(Schema& schema) { add_transforms(schema, *this, "The fixed image, whose grid the result lies on"); }
};

struct InvertArguments : ChainArguments {
  void describe(Schema& schema) { add_transforms(schema, *this, "The moving image, whose grid the result lies on"); }
};

struct SurfaceArguments : io::Path {
  void describe(Schema& schema) {
    schema.add<io::Path>("mask", *this, "The mask: every voxel that is not 0").positional().required();
  }
};

}  // namespace

void RegisterArguments::describe(Schema& schema) {
  schema.add("fixed", files.fixed.path, "The scan whose grid the field lies on: a file, or a folder of DICOM slices")
      .positional();
  schema.add("moving", files.moving, "The scan to warp, or several phases, or a 4-D image").positional();
  schema.add("fixed_mask", files.fixed_mask,
             "What to match in the fixed scan: every voxel that is not 0; lungs are found by default");
  schema.add("moving_mask", files.moving_masks, "The same in the moving scan, once for each moving scan");
  schema.add("fixed_series", files.fixed.series,
             "Which DICOM series, if the folder holds several: its place in the list, or UID");
  schema.add("moving_series", files.moving_series, "The same, once for each moving scan");
  schema.add("fixed_series_number", files.fixed.series_number, "Which DICOM series, by its Series Number")
      .excludes("fixed_series");
  schema.add("moving_series_number", files.moving_series_numbers, "The same, once for each moving scan")
      .excludes("moving_series");
  schema.add("fixed_phase", files.fixed.phase, "Which volume of a 4-D fixed scan, from 0").at_least(0);
  settings.describe(schema);
  Option& table = schema.add("pairs", files.pairs,
                             "In place of scans: a table of fixed, moving, and perhaps name, fixed_mask, moving_mask, "
                             "initial, and fixed_points, moving_points, fixed_labels and moving_labels to score by");
  for (const char* own : {"fixed", "fixed_mask", "moving_mask", "fixed_series", "moving_series", "fixed_series_number",
                          "moving_series_number", "fixed_phase", "initial"})
    table.excludes(own);
}

void TpsArguments::describe(Schema& schema) {
  schema.add("fixed_points", fixed_points, "Landmarks: text, CSV, elastix or 3D Slicer").positional().required();
  schema.add("moving_points", moving_points, "The corresponding landmarks, in the same order").positional().required();
  add_source(schema, "like", like, "The image whose grid the field lies on");
  schema.add("moving_like", moving_like, "The image whose voxels the moving points count, if they are indices");
  schema.add("smoothing", smoothing, "The spline's regularisation, in mm; 0 passes through the points");
}

void WarpArguments::describe(Schema& schema) {
  add_source(schema, "image", image, "The image to warp, in the moving space, which may be 4-D").positional();
  schema.add("field", chain, chain_help).required();
  schema.add("like", like,
             "The image whose grid the result lies on; by default the first field's, or else the image's own");
  settings.describe(schema);
}

void PointsArguments::describe(Schema& schema) {
  schema.add("points", points, "In the fixed space: text, CSV, elastix or 3D Slicer").positional().required();
  schema.add("field", chain, chain_help).required();
  schema.add("like", like, "The image whose voxels the points count, if they are indices; by default the first field");
}

void StructuresArguments::describe(Schema& schema) {
  schema.add("structure_set", structure_set, "A DICOM RT Structure Set").positional().required();
  add_source(schema, "like", like, "The image whose grid the labels lie on");
  choice.describe(schema);
  schema.add("masks", masks, "Also write each structure by itself, since labels cannot overlap");
}

void AccumulateArguments::describe(Schema& schema) {
  schema.add("doses", doses, "RT Dose files or images in gray: one for each field, or one for all")
      .positional()
      .required();
  schema.add("field", fields, "Once for each phase: the transform from the sum's space to its dose's, or `identity`")
      .required();
  schema.add("weights", weights, "One for each field, such as its share of the time; 1 by default").at_least(0);
  schema.add("like", like,
             "The image whose grid the sum lies on; by default the first field's, or else the first dose's");
}

void DicomArguments::describe(Schema& schema) {
  schema.add("images", images, "A scan, a dose in gray, or any number of label images").positional().required();
  schema.add("as", kind, "What to write: a series of slices, an RT Dose or an RT Structure Set")
      .one_of(io::dicom_kind_names)
      .required();
  add_source(schema, "reference", reference, "The DICOM whose patient, study and frame of reference it takes");
  schema.add("names", names, "A table of label and name, such as structures.csv; by default the images' names");
  schema.add("description", description, "The Series Description; by default a notice that it is for research");
}

Tool image_tool() {
  return {"image",
          "Registration of medical scans, for research",
          {command<RegisterArguments>("register", "Register scans, so that warped(x) = moving(x + field(x))",
                                      "The folder for field, inverse, warped, jacobian and affine.tfm", run_register,
                                      Sharing::all_ranks),
           command<TpsArguments>("tps", "Make the thin-plate spline that takes fixed points to moving ones",
                                 "The field", run_tps),
           command<WarpArguments>("warp", "Bring a moving image onto the fixed grid", "The warped image", run_warp),
           command<PointsArguments>("points",
                                    "Carry points from the fixed space to the moving one; with the inverse field, back",
                                    "The points: .txt, .pts, .csv, .fcsv or .mrk.json", run_points),
           command<ComposeArguments>("compose", "Make one transform of a chain",
                                     "A field, or a linear transform as .tfm", run_compose),
           command<InvertArguments>("invert", "Make the transform that undoes another, or a chain",
                                    "A field, or a linear transform as .tfm", run_invert),
           command<image::EvaluationFiles>("evaluate",
                                           "Measure a transform's target registration error, overlap and folding",
                                           "The folder for the results", run_evaluate),
           command<MaskArguments>("mask", "Segment the lungs", "The mask, on the scan's grid", run_mask),
           command<ConvertArguments>("convert", "Change an image's or a field's format", "The same voxels and geometry",
                                     run_convert),
           command<SurfaceArguments>("surface", "Extract a mask's surface", "The mesh, as STL in LPS millimetres",
                                     run_surface),
           command<StructuresArguments>("structures", "Turn an RT Structure Set into labels",
                                        "The folder for labels.nii.gz and structures.csv", run_structures),
           command<AccumulateArguments>("accumulate", "Sum doses over phases, each through its field",
                                        "The sum, in gray", run_accumulate),
           command<DicomArguments>("dicom", "Write a scan, a dose or labels as DICOM, for research",
                                   "The folder for the files", run_dicom)},
          make_image_demo};
}

}  // namespace fieldwalk::cli
