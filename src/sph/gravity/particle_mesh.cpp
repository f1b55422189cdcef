#include "sph/gravity/particle_mesh.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "sph/gravity/particle_mesh.kernel.h"

namespace fieldwalk::sph {
namespace {

double longest_cell(const MeshShape& mesh) { return largest_component(mesh.sides / to_vec3d(mesh.size)); }

}  // namespace

ParticleMesh::ParticleMesh(Device& device, const Model& model)
    : mesh_(mesh_over(model.period().sides, model.settings.mesh.value_or(0))),
      fourier_(device, paired_size(mesh_.size)),
      green_(device, cells_in(mesh_)) {}

bool ParticleMesh::is_nearly_uniform(const Buffer<Vec4>& gravity, const Buffer<float>& masses, double G,
                                     Communicator& comm) const {
  // An odd stride does not follow a lattice's planes.
  const Index stride = masses.size() / 4096 | 1;
  const Index items = ceil_div(masses.size(), stride);
  Buffer<float> rows(green_.device(), 2 * items);
  launch(green_.device(), sample_forces, items, items, stride, masses, gravity, rows);
  std::vector<double> sums = reduce_rows(rows, Reduction::sum, 2);
  for (double& sum : sums) sum *= static_cast<double>(stride);
  comm.all_reduce_sum_each<double>(sums);
  const double density = sums[0] / volume_of(mesh_.sides);
  return sums[1] < sums[0] * 4 * FW_PI * G * density * 0.3 * longest_cell(mesh_);
}

bool ParticleMesh::choose_range(const Buffer<Vec4>& gravity, const Buffer<float>& masses, double G,
                                Communicator& comm) {
  const double cells = is_nearly_uniform(gravity, masses, G, comm) ? cells_in_wide_range() : cells_in_range();
  const double range = min(cells * longest_cell(mesh_), smallest_component(mesh_.sides) / 2);
  if (std::exchange(range_, range) == range) return false;
  launch(green_.device(), tabulate_green, mesh_.size, mesh_, range_, green_);
  return true;
}

Buffer<float> ParticleMesh::minus_potential_of(const Bodies& bodies, Communicator& comm) const {
  Device& device = green_.device();
  Buffer<Complex> masses = masses_on(mesh_, bodies, comm);
  fourier_.apply(masses);
  Buffer<Complex> product(device, masses.size());
  launch(device, apply_green, paired_size(mesh_.size), mesh_.size, green_, masses, product);
  masses = {};
  fourier_.apply(product);
  Buffer<float> values(device, green_.size());
  launch(device, unpair_values, product.size(), product, values);
  return values;
}

void ParticleMesh::add_to(Buffer<Vec4>& gravity, const Bodies& bodies, const Buffer<float>& minus_potential,
                          double G) const {
  const Tree& tree = bodies.tree;
  Buffer<Vec4> field(tree.device(), minus_potential.size());
  launch(tree.device(), difference_potential, mesh_.size, mesh_.size, to_vec3(to_vec3d(mesh_.size) / mesh_.sides),
         minus_potential, field);
  launch(tree.device(), add_mesh_field, tree.leaves.size() * FW_LANES, mesh_, static_cast<float>(G),
         static_cast<float>(1 / range_), tree.nodes, tree.leaves, tree.order, tree.points, bodies.offsets_and_masses,
         bodies.targets, field, gravity);
}

}  // namespace fieldwalk::sph
