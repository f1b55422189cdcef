#include "image/transform/cholesky.h"

#include "compute/launch.h"
#include "image/transform/cholesky.kernel.h"

namespace fieldwalk::image {

std::optional<Eigen::MatrixX3d> solve_by_cholesky(Buffer<double> tiles, Index n,
                                                  const std::function<void(double)>& on_progress) {
  Device& device = tiles.device();
  const Index panels = ceil_div(n, FW_LANES);
  // The right sides are rows below the matrix, so this is their forward substitution too.
  for (Index panel = 0; panel < panels; ++panel) {
    const Index side = panels - panel;
    launch(device, factorise_tiles, 1, panel, panel, tiles);
    launch(device, factorise_tiles, side, panel, panel + 1, tiles);
    launch(device, update_tiles, side * (side - 1) * updates_per_tile, panel, side, tiles);
    on_progress(1 - std::pow(static_cast<double>(side - 1) / static_cast<double>(panels), 3));
  }

  // Back substitution is little work in many steps, so the host does it, from one row of tiles at a time.
  Eigen::Matrix<double, FW_LANES, Eigen::Dynamic> row(FW_LANES, panels * FW_LANES);
  tiles.download(std::span(row.data(), row.size()), tile_start(panels, 0));
  Eigen::MatrixX3d solution = row.topRows<right_sides>().transpose();
  for (Index panel = panels - 1; panel >= 0; --panel) {
    tiles.download(std::span(row.data(), (panel + 1) * tile_elements), tile_start(panel, 0));
    const Index first = panel * FW_LANES;
    for (Index i = FW_LANES - 1; i >= 0; --i) {
      if (!(row(i, first + i) > 0)) return {};
      solution.row(first + i) /= row(i, first + i);
      for (Index k = 0; k < i; ++k) solution.row(first + k) -= row(i, first + k) * solution.row(first + i);
    }
    solution.topRows(first) -= row.leftCols(first).transpose().lazyProduct(solution.middleRows<FW_LANES>(first));
  }
  return solution.topRows(n);
}

}  // namespace fieldwalk::image
