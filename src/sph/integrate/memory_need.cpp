#include "sph/integrate/memory_need.h"

#include "sph/particles/mesh.h"

namespace fieldwalk::sph {
namespace {

/// Every rank has the whole mesh. The settings may not have been checked yet.
double mesh_bytes(const Layout& layout, const Settings& settings) {
  const std::optional<Vec3d> box = vector_of(settings.box);
  if (!box || !settings.gravity || !(smallest_component(*box) > 0)) return 0;
  return 24 * (settings.mesh ? static_cast<double>(cells_in(mesh_over(*box, *settings.mesh)))
                             : 3.4 * static_cast<double>(std::ranges::max(layout.totals)));
}

}  // namespace

std::size_t bytes_needed(const Layout& layout, const Settings& settings) {
  const auto gas = static_cast<double>(layout.totals[0]);
  const double others = static_cast<double>(layout.size()) - gas;
  const bool has_two_trees = settings.gravity && others > 0;
  const double scheme = settings.scheme == Scheme::high_order ? 2 * sizeof(GasGradients) : 0;
  const double mesh = mesh_bytes(layout, settings);
  const double alone = gas * ((has_two_trees ? 470 : 410) + scheme) + others * (settings.gravity ? 290 : 190);
  if (layout.distribution.ranks == 1) return static_cast<std::size_t>(alone + mesh);
  // A rank also has a tree that holds its halo, and copies of its arrays with room for that. Migration needs less: it
  // holds each particle twice at most.
  return static_cast<std::size_t>((alone + gas * 240 + others * 210) / layout.distribution.ranks + mesh);
}

void require_room(Device& device, const Layout& layout, const Settings& settings) {
  const std::size_t room = device.pool().room();
  if (bytes_needed(layout, settings) <= room) return;
  const auto mesh = static_cast<std::size_t>(mesh_bytes(layout, settings));
  if (mesh > 0 && mesh >= room) {
    throw InputError(
        "periodic gravity's mesh needs {:.0f} MiB of device memory on every rank, and there are {:.0f} MiB; give a "
        "smaller {}",
        std::ceil(mebibytes(mesh)), floor(mebibytes(room)), Key{"mesh"});
  }
  // Domains are equal in work, and not in memory.
  const double ranks =
      1.25 * 2 * mebibytes(bytes_needed({layout.totals, {0, 2}}, settings) - mesh) / max(mebibytes(room - mesh), 1e-3);
  throw InputError(
      "{} particles need {:.0f} MiB of device memory{}, and there are {:.0f} MiB. Share them among more ranks, each "
      "with a device of its own, as in mpirun -n {:.0f} fieldwalk ...",
      layout.size(), std::ceil(mebibytes(bytes_needed(layout, settings))),
      layout.distribution.ranks > 1 ? " on each rank" : "", floor(mebibytes(room)), std::ceil(ranks));
}

}  // namespace fieldwalk::sph
