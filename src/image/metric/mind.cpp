// The modality-independent neighbourhood descriptor (MIND; Heinrich and others 2012): how like each other the patches
// around a voxel are. Like its successor, the self-similarity context, this leaves out the middle patch, whose noise
// would be in every channel. It compares the patches along the six diagonals of the fixed grid's planes, so a moving
// scan's descriptor does not depend on how that scan is turned or stored.
#include "grid/smooth.h"
#include "image/metric/metric.h"
#include "image/metric/mind.kernel.h"

namespace fieldwalk::image {
namespace {

class Mind final : public Metric {
 public:
  Channels features(const StageContext& context, LevelImage image) const override {
    Device& device = context.device;
    const Grid& grid = image.values.grid;
    const auto& [x, y, z] = image.steps;
    const double patch = 0.5 * min(length(x), length(y));
    Channels channels;
    for (const Vec3d diagonal : {x + y, x - y, y + z, y - z, z + x, z - x}) {
      const Vec3 step = to_vec3(multiply(grid.to_index().linear, diagonal / 2.0));
      const int margin = 2 + static_cast<int>(largest_component(fabs(step)));
      Volume squares = unset_volume(device, grid);
      in_tiles({grid}, {sampling(image.values, grid, {.margin = margin}), writing(squares)},
               [&](const Tile& tile, auto&... buffers) {
                 launch(device, square_differences_across, tile.size, tile.map, step, buffers...);
               });
      channels.push_back(smooth(squares, patch / grid.spacing()));
    }
    const double noise = 0.02 * (image.window.high - image.window.low) + 1e-15;
    in_tiles({grid},
             {updating(channels[0]), updating(channels[1]), updating(channels[2]), updating(channels[3]),
              updating(channels[4]), updating(channels[5])},
             [&](const Tile& tile, auto&... buffers) {
               launch(device, distances_to_descriptor, voxel_count(tile.size), static_cast<float>(noise * noise),
                      buffers...);
             });
    return channels;
  }
};

}  // namespace

const Metric& mind_metric() {
  static const Mind metric;
  return metric;
}

}  // namespace fieldwalk::image
