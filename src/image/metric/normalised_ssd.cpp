// The SSD of locally normalised intensities, (I - mean) / sqrt(variance + noise^2), with the mean and the variance
// taken in a Gaussian of two voxels. That takes out any smooth change of brightness or contrast, such as a lung's
// density.
//
// Two signals of mean 0 and variance 1 have a mean squared difference of 2 (1 - correlation), so this approximates
// local normalised cross-correlation (LNCC). It is not LNCC proper: each voxel is normalised by its own window, and
// each scan once, before it is warped.
#include "compute/launch.h"
#include "grid/smooth.h"
#include "grid/tiles.h"
#include "image/metric/metric.h"
#include "image/metric/normalised_ssd.kernel.h"

namespace fieldwalk::image {
namespace {

class NormalisedSsd final : public Metric {
 public:
  Channels features(const StageContext& context, LevelImage image) const override {
    Device& device = context.device;
    const Grid& grid = image.values.grid;
    const Vec3d steps = grid.spacing();
    const Vec3d sigma = max(image.spacing, smallest_component(steps)) * 2.0 / steps;
    Volume normalised = smooth(image.values, sigma);
    Volume squares = unset_volume(device, grid);
    in_tiles({grid}, {reading(image.values), updating(normalised), writing(squares)},
             [&](const Tile& tile, auto&... buffers) {
               launch(device, square_deviations, voxel_count(tile.size), buffers...);
             });
    // Without this floor, noise in uniform regions would count as much as vessels.
    const double noise = 0.02 * (image.window.high - image.window.low) + 1e-15;
    const Volume variances = smooth(squares, sigma);
    in_tiles({grid}, {reading(variances), updating(normalised)}, [&](const Tile& tile, auto&... buffers) {
      launch(device, divide_by_local_sd, voxel_count(tile.size), static_cast<float>(noise * noise), buffers...);
    });
    return one_channel(std::move(normalised));
  }
};

}  // namespace

const Metric& normalised_ssd_metric() {
  static const NormalisedSsd metric;
  return metric;
}

}  // namespace fieldwalk::image
