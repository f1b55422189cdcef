#include "image/workflow/chain.h"

#include "base/error.h"
#include "grid/field.h"
#include "grid/tabulate.h"
#include "grid/warp.h"
#include "image/quality/quality.h"

namespace fieldwalk::image {
namespace {

/// The residual is how far a voxel lies from its start once it has gone back and forth. Only the voxels that the field
/// reaches count, since it is merely continued elsewhere.
void warn_of_residuals(Monitor& monitor, const Field& field, const Field& inverse, const HostField& host_inverse) {
  const HostField residuals = download(compose(inverse, field));
  const Grid& grid = inverse.grid;
  const Affine to_index = field.grid.to_index();
  const Vec3d spacing = grid.spacing();
  const double tolerance = max(spacing.x, max(spacing.y, grid.size.z > 1 ? spacing.z : 0)) / 2;
  Index reached = 0;
  Index missed = 0;
  double worst = 0;
#pragma omp parallel for reduction(+ : reached, missed) reduction(max : worst)
  for (Index i = 0; i < grid.voxels(); ++i) {
    const Int3 voxel = grid.voxel(i);
    const Vec3d start = grid.position(voxel) + to_vec3d(load_vector(host_inverse.values.data(), grid.size, voxel));
    if (!is_inside(field.grid.size, to_vec3(apply(to_index, start)))) continue;
    const double residual = length(to_vec3d(load_vector(residuals.values.data(), grid.size, voxel)));
    ++reached;
    missed += residual > tolerance ? 1 : 0;
    worst = max(worst, residual);
  }
  if (reached == 0) {
    monitor.warn(
        fmt::format("the field leads to no voxel of the inverse's grid; name the moving scan with {}", Key{"like"}));
  }
  if (missed > 0) {
    monitor.warn(
        fmt::format("the inverse misses by over half a voxel in {:.3g} % of its voxels, and by up to {:.3g} mm",
                    100 * static_cast<double>(missed) / static_cast<double>(reached), worst));
  }
}

}  // namespace

std::optional<Affine> Chain::linear() const {
  Affine whole = translation({});
  for (const auto& link : links) {
    if (!std::holds_alternative<Affine>(link)) return {};
    whole = std::get<Affine>(link) * whole;
  }
  return whole;
}

std::optional<Grid> Chain::grid() const {
  const HostField* const first = links.empty() ? nullptr : std::get_if<HostField>(links.data());
  return first == nullptr ? std::nullopt : std::optional(first->grid);
}

Grid Chain::grid_for(const std::optional<Grid>& like, const std::optional<Grid>& spare) const {
  if (like) return *like;
  if (const std::optional<Grid> own = grid()) return *own;
  if (spare && linear()) return *spare;
  throw InputError("the first transform is linear, and so has no grid; name an image of the fixed space with {}",
                   Key{"like"});
}

HostField Chain::displacements(const Grid& grid) const {
  // For a field, the map is that to its indices.
  std::vector<std::pair<Affine, const HostField*>> steps;
  for (const auto& link : links) {
    const HostField* const field = std::get_if<HostField>(&link);
    steps.emplace_back(field == nullptr ? std::get<Affine>(link) : field->grid.to_index(), field);
  }
  return tabulate_field(grid, [&](Vec3d start) {
    Vec3d at = start;
    for (const auto& [map, field] : steps)
      at = field == nullptr ? apply(map, at) : at + vector_in(field->values.data(), field->grid.size, map, at);
    return at - start;
  });
}

Field Chain::displacements(Device& device, const Grid& grid) const {
  if (links.empty()) return zero_field(device, grid);
  if (links.size() > 1 || linear()) return upload(device, displacements(grid));
  Field field = upload(device, std::get<HostField>(links[0]));
  return field.grid == grid ? std::move(field) : resample(field, grid);
}

std::variant<Affine, HostField> composed(Device& device, const Chain& chain, const std::optional<Grid>& like) {
  if (const std::optional<Affine> map = chain.linear(); map && !like) return *map;
  return download(chain.displacements(device, chain.grid_for(like)));
}

std::variant<Affine, HostField> inverted(Device& device, Monitor& monitor, const Chain& chain,
                                         const std::optional<Grid>& like) {
  if (const std::optional<Affine> map = chain.linear()) return composed(device, {{inverse(*map)}}, like);
  const std::optional<Grid> own = chain.grid();
  if (!own) throw InputError("the first transform is linear, and so has no grid; compose the chain into a field first");
  const Field field = chain.displacements(device, *own);
  if (min_jacobian(field) <= 0) monitor.warn("the field folds, and has no true inverse where it does");
  const Field inverse = invert(field, like.value_or(*own));
  HostField result = download(inverse);
  warn_of_residuals(monitor, field, inverse, result);
  return result;
}

}  // namespace fieldwalk::image
