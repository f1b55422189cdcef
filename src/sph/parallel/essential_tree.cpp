#include "sph/parallel/essential_tree.h"

#include "compute/launch.h"
#include "sph/parallel/domain.kernel.h"
#include "sph/parallel/essential_tree.kernel.h"

namespace fieldwalk::sph {
namespace {

struct EssentialTree {
  Bodies bodies;
  Softenings softenings;
  Route route;  ///< Of the particles, as against the pseudo-particles.
};

/// Serves the other ranks from this one's tree, and joins what they send to its own particles.
EssentialTree exchange_trees(const LocalParticles& own, const Softenings& own_softenings, const GravityArgs& args,
                             const Buffer<Vec4>& gravity, const Halo* halo) {
  Device& device = own.device();
  Buffer<float> opening_tolerances(device, own.size());
  launch(device, list_opening_tolerances, opening_tolerances.size(), args, gravity, opening_tolerances);
  const Buffer<float> none;
  const Moments moments = moments_of(own.bodies, own_softenings);
  auto [route, closed] = select_for_ranks(own.comm, own.bodies.tree,
                                          own.regions(opening_tolerances, halo != nullptr ? halo->reaches() : none),
                                          {halo != nullptr ? &halo->node_reaches() : nullptr, {}, &moments, args});

  Softenings softenings{
      .common = own_softenings.common, .are_mixed = own_softenings.are_mixed, .pressures = own_softenings.pressures};
  std::vector<FieldView> of_nodes{moments.poles};
  if (softenings.are_mixed) of_nodes.emplace_back(moments.widest);
  const Message far = closed.send_fields(of_nodes);
  const Index spare = far.size() * pseudo_particles_per_node;
  Buffer<Vec3d> positions;
  Buffer<float> masses, supports;
  if (softenings.are_mixed) {
    std::tie(positions, masses, softenings.each) = route.extend(spare, own.positions, own.masses, own_softenings.each);
    supports = far.unpacked<float>(1);
  } else {
    std::tie(positions, masses) = route.extend(spare, own.positions, own.masses);
  }
  launch(device, place_pseudo_particles, far.size(), masses.size() - spare, static_cast<float>(1 / softening_support),
         far.unpacked<Multipole>(0), supports, positions, masses, softenings.each);
  return {own.with_others(positions, masses), std::move(softenings), std::move(route)};
}

}  // namespace

Index update_gravity(Buffer<Vec4>& gravity, bool is_first, const LocalParticles& own, const Softenings& softenings,
                     const Model& model, Halo* halo) {
  if (own.comm.is_serial()) {
    if (is_first) gravity = {};
    update_gravity(gravity, own.bodies, softenings, model);
    return 0;
  }
  const GravityArgs args = gravity_args(softenings, model);
  if (is_first) {
    GravityArgs by_angle = args;
    by_angle.tolerance = 0;
    const EssentialTree coarse = exchange_trees(own, softenings, by_angle, gravity, nullptr);
    gravity.copy_from(estimate_gravity(coarse.bodies, moments_of(coarse.bodies, coarse.softenings), args), 0,
                      own.size(), 0);
  }
  EssentialTree all = exchange_trees(own, softenings, args, gravity, halo);
  Buffer<Vec4> field = gravity.clone(all.bodies.tree.points.size() - own.size());
  update_gravity(field, all.bodies, all.softenings, model);
  gravity.copy_from(field, 0, own.size(), 0);
  const Index copies = all.route.arrived();
  if (halo != nullptr) halo->adopt(std::move(all.route), std::move(all.bodies));
  return copies;
}

}  // namespace fieldwalk::sph
