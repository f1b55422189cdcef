#include "image/io/field_files.h"

#include "grid/tabulate.h"
#include "grid/warp.h"
#include "image/io/affine_file.h"
#include "image/io/points.h"
#include "io/table/csv_writer.h"

namespace fieldwalk::image {

Field read_warp(Device& device, Monitor& monitor, const io::Path& path, const io::Path& like, const Grid& image_grid,
                io::CommonDimensions& dimensions) {
  const Grid grid = like.empty() ? image_grid : io::read_grid(like, monitor, dimensions);
  if (io::is_affine_file(path)) {
    dimensions.add(path, io::transform_dimensions(path));
    const Affine map = io::read_affine(path, dimensions.count());
    return upload(device, tabulate_field(grid, [&](Vec3d at) { return apply(map, at) - at; }));
  }
  Field field = upload(device, io::read_field(path, monitor, dimensions));
  return like.empty() ? std::move(field) : resample(field, grid);
}

io::StoredImage warp_stored(const io::StoredImage& image, const Field& field, const WarpSettings& settings) {
  if (settings.interpolation != Interpolation::nearest)
    return io::with_dimensions(io::stored(warp_image(io::to_volume(image), field, settings)), image.dimensions);
  const std::vector<Byte> outside = with_error_context(Key{"outside"}, [&] {
    return io::encode(image.element, settings.outside ? *settings.outside : io::min_value(image));
  });
  return {field.grid, image.element, 1, warp_nearest(image.grid, image.bytes, field, outside), image.dimensions};
}

void EvaluationFiles::describe(Schema& schema) {
  schema.add("field", field, "Displacements in LPS millimetres, from any program").required();
  const auto add_pair = [&](const std::string& name, FixedAndMoving<io::Path>& paths, const std::string& help) {
    schema.add("fixed_" + name, paths.fixed, help + " in the fixed space").needs("moving_" + name);
    schema.add("moving_" + name, paths.moving, help + " in the moving space").needs("fixed_" + name);
  };
  add_pair("points", points, "Landmarks");
  add_pair("mask", masks, "A mask");
  schema.add("moving_like", moving_like, "The image whose voxels the moving points count, if they are indices")
      .needs("moving_points");
}

EvaluationInput read_evaluation(const EvaluationFiles& files, Monitor& monitor) {
  io::CommonDimensions dimensions;
  EvaluationInput input{{io::read_field(files.field, monitor, dimensions)}};
  if (const auto& [fixed, moving] = files.masks; !fixed.empty()) {
    input.data.masks = {{io::to_volume(io::read_image(fixed, monitor, dimensions)), fixed.string()},
                        {io::to_volume(io::read_image(moving, monitor, dimensions)), moving.string()}};
  }
  std::optional<Grid> moving_grid;
  if (!files.moving_like.empty()) moving_grid = io::read_grid(files.moving_like, monitor, dimensions);
  if (const auto& [fixed, moving] = files.points; !fixed.empty()) {
    auto [from, to] =
        io::read_landmarks(fixed, moving, monitor, input.data.field.grid, moving_grid, dimensions.count());
    input.labels = std::move(from.labels);
    input.data.landmarks = {{std::move(from.positions), fixed.string()}, {std::move(to.positions), moving.string()}};
  }
  return input;
}

void write_evaluation(io::ResultFolder& folder, const EvaluationInput& input, const Evaluation& result) {
  if (!input.data.landmarks || !result.landmarks) return;
  const std::vector<Vec3d>& positions = input.data.landmarks->fixed.positions;
  const LandmarkErrors& errors = *result.landmarks;
  io::write_csv(folder.stage("landmarks.csv"), "x,y,z,label,error_before,error,outside", std::ssize(positions),
                [&](io::CsvRow& row, Index i) {
                  row << positions[i] << input.labels[i] << errors.before[i] << errors.after[i]
                      << (errors.was_outside[i] ? "1" : "0");
                });
}

}  // namespace fieldwalk::image
