#include "sph/parallel/essential_tree.h"

#include "compute/launch.h"
#include "sph/parallel/domain.kernel.h"

namespace fieldwalk::sph {
namespace {

constexpr int pseudo_particles_per_node = 6;

/// A closed node as it is sent.
struct FarNode {
  Multipole pole;
  float softening;
};

/// Offsets whose outer products add up to a node's second moments over its mass, by Cholesky's method.
std::array<Vec3d, 3> spread_of(const Multipole& pole) {
  const Vec3d s = to_vec3d(unpack(pole.squares)) / double{pole.mass};
  const Vec3d p = to_vec3d(unpack(pole.products)) / double{pole.mass};
  std::array<Vec3d, 3> left{{{s.x, p.z, p.y}, {p.z, s.y, p.x}, {p.y, p.x, s.z}}};
  std::array<Vec3d, 3> spread{};
  for (int axis = 0; axis < 3; ++axis) {
    const double pivot = component(left.at(axis), axis);
    if (!(pivot > 1e-5 * (s.x + s.y + s.z))) continue;
    const Vec3d column = spread.at(axis) = left.at(axis) / sqrt(pivot);
    for (int row = 0; row < 3; ++row) left.at(row) -= column * component(column, row);
  }
  return spread;
}

/// Pairs of equal masses with each node's mass, centre and second moments. They let the usual walk serve.
struct PseudoParticles {
  std::vector<Vec3d> positions;
  std::vector<float> masses, softenings;

  explicit PseudoParticles(std::span<const FarNode> nodes) {
    for (const auto& [pole, softening] : nodes) {
      for (const Vec3d& offset : spread_of(pole)) {
        for (const double side : {-1, 1}) positions.push_back(centre_of_mass(pole) + offset * (side * sqrt(3.0)));
      }
      masses.resize(positions.size(), pole.mass / pseudo_particles_per_node);
      softenings.resize(positions.size(), softening);
    }
  }

  static Vec3d centre_of_mass(const Multipole& pole) {
    return to_vec3d(unpack(pole.high)) + to_vec3d(unpack(pole.low));
  }
};

struct EssentialTree {
  Bodies bodies;
  Softenings softenings;
  Route route;  ///< Of the particles, as against the pseudo-particles.
};

/// A rank's tree on the host, from which it serves the others.
class TreeExporter {
 public:
  TreeExporter(const LocalParticles& own, const Softenings& softenings) : own_(own), softenings_(softenings) {
    const Moments moments = moments_of(own.bodies, softenings);
    poles_ = moments.poles.download();
    third_moment_bounds_ = moments.third_moment_bound.download();
    widest_ = moments.widest.download();
    narrowest_ = moments.narrowest.download();
  }

  EssentialTree exchange(const GravityArgs& args, const Buffer<Vec4>& gravity, const Halo* halo) const {
    Device& device = own_.device();
    Buffer<float> opening_tolerances(device, own_.size());
    launch(device, list_opening_tolerances, opening_tolerances.size(), args, gravity, opening_tolerances);
    const Buffer<float> none;
    Selection selection =
        select_for_ranks(own_.comm, own_.bodies.tree, own_.domain_tree.nodes,
                         own_.regions(opening_tolerances, halo != nullptr ? halo->reaches() : none),
                         std::array{Vec3d{}}, [&](int at, const Region& region) {
                           return opens(args, at, region) || (halo != nullptr && halo->is_near(at, region));
                         });
    const PseudoParticles far(swap_nodes(args, selection.closed));
    Route& route = selection.points;
    Buffer<Vec3d> positions;
    Buffer<float> masses;
    Softenings softenings{
        .common = softenings_.common, .are_mixed = softenings_.are_mixed, .pressures = softenings_.pressures};
    const Index spare = std::ssize(far.masses);
    if (softenings.are_mixed) {
      std::tie(positions, masses, softenings.each) = route.extend(spare, own_.positions, own_.masses, softenings_.each);
      softenings.each.upload(far.softenings, masses.size() - spare);
    } else {
      std::tie(positions, masses) = route.extend(spare, own_.positions, own_.masses);
    }
    positions.upload(far.positions, masses.size() - spare);
    masses.upload(far.masses, masses.size() - spare);
    return {own_.with_others(positions, masses), std::move(softenings), std::move(route)};
  }

 private:
  static const float* or_null(const HostArray<float>& values) { return values.empty() ? nullptr : values.data(); }

  bool opens(const GravityArgs& args, int at, const Region& region) const {
    const Multipole& pole = poles_[at];
    if (pole.mass == 0) return false;
    if (own_.domain_tree.nodes[at].count <= pseudo_particles_per_node) return true;
    // The pseudo-particles may lie farther out than any particle.
    const float radius = max(pole.radius, sqrt(3 * (pole.squares.x + pole.squares.y + pole.squares.z) / pole.mass));
    const auto gap_squared = static_cast<float>(region.gap_squared(PseudoParticles::centre_of_mass(pole)));
    // They must stay out of the sums over neighbours.
    const float clearance = 1.01f * (radius + region.reach);
    if (region.reach >= 0 && gap_squared <= clearance * clearance) return true;
    return must_open(args, gap_squared, radius, widest_support(args, or_null(widest_), at),
                     narrowest_support(args, or_null(narrowest_), at),
                     third_moment_bounds_[at] * region.opening_tolerance);
  }

  HostArray<FarNode> swap_nodes(const GravityArgs& args, const std::vector<std::vector<int>>& closed) const {
    std::vector<FarNode> out;
    std::vector<Index> counts;
    for (const std::vector<int>& of_rank : closed) {
      const Index before = std::ssize(out);
      for (const int at : of_rank) {
        if (poles_[at].mass > 0)
          out.push_back(
              {poles_[at], widest_support(args, or_null(widest_), at) / static_cast<float>(softening_support)});
      }
      counts.push_back(std::ssize(out) - before);
    }
    return own_.comm.all_to_all<FarNode>(out, counts).values;
  }

  const LocalParticles& own_;
  const Softenings& softenings_;

  HostArray<Multipole> poles_;
  HostArray<float> third_moment_bounds_, widest_, narrowest_;
};

}  // namespace

Index update_gravity(Buffer<Vec4>& gravity, bool is_first, const LocalParticles& own, const Softenings& softenings,
                     const Model& model, Halo* halo) {
  if (own.comm.is_serial()) {
    if (is_first) gravity = {};
    update_gravity(gravity, own.bodies, softenings, model);
    return 0;
  }
  const TreeExporter exporter(own, softenings);
  const GravityArgs args = gravity_args(softenings, model);
  if (is_first) {
    GravityArgs by_angle = args;
    by_angle.tolerance = 0;
    const EssentialTree coarse = exporter.exchange(by_angle, gravity, nullptr);
    gravity.copy_from(estimate_gravity(coarse.bodies, moments_of(coarse.bodies, coarse.softenings), args), 0,
                      own.size(), 0);
  }
  EssentialTree all = exporter.exchange(args, gravity, halo);
  Buffer<Vec4> field = gravity.clone(all.bodies.tree.points.size() - own.size());
  update_gravity(field, all.bodies, all.softenings, model);
  gravity.copy_from(field, 0, own.size(), 0);
  const Index copies = all.route.arrived();
  if (halo != nullptr) halo->adopt(std::move(all.route), std::move(all.bodies));
  return copies;
}

}  // namespace fieldwalk::sph
