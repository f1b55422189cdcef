#include "sph/gravity.h"

#include "compute/launch.h"
#include "sph/gravity.kernel.h"
#include "sph/moments.kernel.h"
#include "sph/plain_gravity.kernel.h"

namespace fieldwalk::sph {
namespace {

/// All are empty if the softenings are equal.
struct MixedSupports {
  Buffer<float> of_bodies, widest, narrowest;
};

MixedSupports mixed_supports(const Tree& tree, const Buffer<float>& softenings) {
  if (softenings.size() == 0) return {};
  MixedSupports mixed{.of_bodies = {tree.device(), softenings.size()}};
  const auto maxima = [&](double factor) {
    launch(tree.device(), sort_supports, softenings.size(), static_cast<float>(factor), tree.order, softenings,
           mixed.of_bodies);
    return node_maxima(tree, mixed.of_bodies);
  };
  mixed.narrowest = maxima(-softening_support);
  mixed.widest = maxima(softening_support);
  return mixed;
}

}  // namespace

Softenings softenings_of(Device& device, const Particles& particles, const Settings& settings, const Units& units) {
  if (!settings.gravity) return {INFINITY};
  HostArray<float> each;
  for (int type = 0; type < particle_types; ++type)
    each.insert(each.end(), particles.counts[type], static_cast<float>(settings.softening_of(type) / units.length));
  const auto [least, greatest] = std::ranges::minmax(each);
  return {least, least < greatest ? upload(device, each) : Buffer<float>()};
}

void update_gravity(Buffer<Vec4>& gravity, const Bodies& bodies, const Softenings& softenings, const Settings& settings,
                    const Units& units) {
  const Tree& tree = bodies.tree;
  Device& device = tree.device();
  Buffer<Multipole> poles(device, tree.nodes.size());
  Buffer<float> roughness(device, tree.nodes.size());
  for (const SizeClass pass : size_classes(tree))
    launch(device, sum_moments, poles.size(), pass, tree.nodes, bodies.offsets_and_masses, poles, roughness);
  const MixedSupports mixed = mixed_supports(tree, softenings.each);

  // A group opens what any place in its box needs, so a lone particle must ask for more to be as accurate.
  const float tolerance = settings.walk == Walk::tuned ? 1.25e-4f : 7e-5f;
  // Where forces cancel no tolerance can be met, so the walk stops opening at a narrowest angle.
  const GravityArgs args{.strength = static_cast<float>(settings.gravitational_constant * units.mass / units.length /
                                                        units.specific_energy()),
                         .support = static_cast<float>(softening_support * softenings.common),
                         .tolerance = settings.theta ? 0 : tolerance,
                         .least_radii = static_cast<float>(1 / max(settings.theta.value_or(0.8), 1e-12)),
                         .most_radii = 6,
                         .series_tolerance = 2e-5f};
  if (gravity.size() == 0) {
    gravity = {device, tree.points.size()};
    launch(device, guess_gravity, tree.leaves.size(), args, tree.nodes, poles, tree.leaves, tree.order, gravity);
  }
  const auto walk = [&](const auto& kernel, Index size) {
    launch(device, kernel, size, args, tree.nodes, poles, roughness, tree.leaves, tree.order, bodies.offsets_and_masses,
           bodies.targets, mixed.of_bodies, mixed.widest, mixed.narrowest, gravity);
  };
  if (settings.walk == Walk::tuned) walk(walk_gravity, tree.leaves.size());
  if (settings.walk == Walk::plain) walk(walk_gravity_plainly, tree.leaves.size() * FW_LANES);
}

}  // namespace fieldwalk::sph
