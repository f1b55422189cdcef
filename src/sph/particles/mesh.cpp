#include "sph/particles/mesh.h"

#include "compute/fourier.h"
#include "compute/launch.h"
#include "sph/particles/mesh.kernel.h"

namespace fieldwalk::sph {
namespace {

/// Each rank sums one block, so none holds more than two meshes.
void sum_over_ranks(Buffer<Uint64>& counts, Communicator& comm) {
  std::vector<Index> blocks(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank)
    blocks[rank] = BlockDistribution{rank, comm.size()}.of(counts.size()).count;
  HostArray<Uint64> parts = comm.all_to_all<Uint64>(counts.download(), blocks).values;
  const Index own = blocks[comm.rank()];
#pragma omp parallel for
  for (Index i = 0; i < own; ++i) {
    for (int rank = 1; rank < comm.size(); ++rank) parts[i] += parts[rank * own + i];
  }
  counts.upload(comm.all_gather_v<Uint64>(std::span(parts).first(own)).values);
}

}  // namespace

MeshShape mesh_over(Vec3d sides, int cells) {
  const double longest = largest_component(sides);
  const auto along = [&](double side) {
    return fourier_length(max(4, static_cast<int>(std::ceil(cells * (side / longest) - 1e-9))));
  };
  return {sides, {2 * fourier_length((along(sides.x) + 1) / 2), along(sides.y), along(sides.z)}};
}

double cells_for(Vec3d sides, Index count, double per_spacing) {
  return std::round(per_spacing * cbrt(static_cast<double>(count) / volume_of(sides / largest_component(sides))));
}

Buffer<Complex> masses_on(const MeshShape& mesh, const Bodies& bodies, Communicator& comm) {
  constexpr float counts_per_mass = 0x1p52f;
  const Tree& tree = bodies.tree;
  Device& device = tree.device();
  auto counts = Buffer<Uint64>::zeros(device, cells_in(mesh));
  launch(device, assign_masses, tree.leaves.size(), mesh, counts_per_mass, tree.nodes, tree.leaves, tree.points,
         bodies.offsets_and_masses, counts);
  if (!comm.is_serial()) sum_over_ranks(counts, comm);
  Buffer<Complex> masses(device, counts.size() / 2);
  launch(device, pair_masses, masses.size(), 1 / counts_per_mass, counts, masses);
  return masses;
}

}  // namespace fieldwalk::sph
