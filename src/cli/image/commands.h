// The commands of `fieldwalk image`, and the arguments that their schemas fill. Each reads, calls a workflow and
// writes.
#pragma once

#include "cli/command.h"
#include "image/io/field_files.h"
#include "image/io/registration_files.h"
#include "image/io/structure_files.h"

namespace fieldwalk::cli {

struct RegisterArguments {
  image::RegistrationFiles files;
  image::Settings settings;

  void describe(Schema& schema);
};
void run_register(const Options& options, const RegisterArguments& arguments);

struct TpsArguments {
  io::Path fixed_points, moving_points;
  io::ImageSource like;
  io::Path moving_like;
  double smoothing = 0;

  void describe(Schema& schema);
};
void run_tps(const Options& options, const TpsArguments& arguments);

struct WarpArguments {
  io::ImageSource image;
  std::vector<io::Path> chain;
  io::Path like;
  image::WarpSettings settings;

  void describe(Schema& schema);
};
void run_warp(const Options& options, const WarpArguments& arguments);

struct PointsArguments {
  io::Path points;
  std::vector<io::Path> chain;
  io::Path like;

  void describe(Schema& schema);
};
void run_points(const Options& options, const PointsArguments& arguments);

struct ChainArguments {
  std::vector<io::Path> chain;
  io::Path like;
};
void run_compose(const Options& options, const ChainArguments& arguments);
void run_invert(const Options& options, const ChainArguments& arguments);

void run_evaluate(const Options& options, const image::EvaluationFiles& files);
void run_mask(const Options& options, const io::ImageSource& scan);
void run_convert(const Options& options, const io::ImageSource& image);
void run_surface(const Options& options, const io::Path& mask);

struct StructuresArguments {
  io::Path structure_set;
  io::ImageSource like;
  image::StructureChoice choice;
  bool masks = false;

  void describe(Schema& schema);
};
void run_structures(const Options& options, const StructuresArguments& arguments);

struct AccumulateArguments {
  std::vector<io::Path> doses, fields;
  std::vector<double> weights;
  io::Path like;

  void describe(Schema& schema);
};
void run_accumulate(const Options& options, const AccumulateArguments& arguments);

struct DicomArguments {
  std::vector<io::Path> images;
  io::DicomKind kind = io::DicomKind::ct;
  io::ImageSource reference;
  io::Path names;
  std::string description;

  void describe(Schema& schema);
};
void run_dicom(const Options& options, const DicomArguments& arguments);

/// Writes a pair of phantom scans into a folder, and returns the command that registers them.
std::vector<std::string> make_image_demo(const io::Path& folder);

}  // namespace fieldwalk::cli
