#include "sph/gravity.h"

#include "compute/launch.h"
#include "sph/gravity.kernel.h"
#include "sph/moments.kernel.h"
#include "sph/settings.h"

namespace fieldwalk::sph {

Buffer<Vec4> gravity_of(const Bodies& bodies, double constant, double softening, std::optional<double> theta,
                        const Buffer<Vec4>& earlier) {
  const Tree& tree = bodies.tree;
  Device& device = tree.device();
  Buffer<Multipole> poles(device, tree.nodes.size());
  Buffer<float> roughness(device, tree.nodes.size());
  for (const SizeClass pass : size_classes(tree)) {
    launch(device, sum_moments, poles.size(), pass, tree.nodes, bodies.offsets_and_masses, poles, roughness);
  }
  const auto walk = [&](double widest_angle, const Buffer<Vec4>& rough_gravity) {
    const auto support = static_cast<float>(softening_support * softening);
    // Where forces cancel no tolerance can be met, so the walk stops opening at a narrowest angle.
    const GravityArgs args{.strength = static_cast<float>(constant),
                           .support = support,
                           .over_support = 1 / support,
                           .tolerance = 1.5e-4f,
                           .least_radii = static_cast<float>(1 / max(widest_angle, 1e-12)),
                           .most_radii = 6};
    Buffer<Vec4> gravity(device, tree.points.size());
    launch(device, walk_gravity, tree.leaves.size(), args, tree.nodes, poles, roughness, tree.leaves, tree.order,
           bodies.offsets_and_masses, rough_gravity, gravity);
    return gravity;
  };
  constexpr double widest_angle = 0.8;
  if (theta) return walk(*theta, {});
  return earlier.size() > 0 ? walk(widest_angle, earlier) : walk(widest_angle, walk(0.95, {}));
}

}  // namespace fieldwalk::sph
