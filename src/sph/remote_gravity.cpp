#include "sph/remote_gravity.h"

#include "compute/launch.h"
#include "sph/domain.kernel.h"

namespace fieldwalk::sph {
namespace {

constexpr int stand_ins_per_node = 6;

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
struct StandIns {
  std::vector<Vec3d> positions;
  std::vector<float> masses, softenings;

  explicit StandIns(std::span<const FarNode> nodes) {
    for (const auto& [pole, softening] : nodes) {
      for (const Vec3d& offset : spread_of(pole)) {
        for (const double side : {-1, 1}) positions.push_back(centre_of_mass(pole) + offset * (side * sqrt(3.0)));
      }
      masses.resize(positions.size(), pole.mass / stand_ins_per_node);
      softenings.resize(positions.size(), softening);
    }
  }

  static Vec3d centre_of_mass(const Multipole& pole) {
    return to_vec3d(unpack(pole.high)) + to_vec3d(unpack(pole.low));
  }
};

struct Sources {
  Bodies bodies;
  Softenings softenings;
  Index copies;  ///< Of particles, as against stand-ins.
};

/// A rank's tree on the host, from which it serves the others.
class Trader {
 public:
  Trader(const Outlook& own, const Softenings& softenings)
      : own_(own), softenings_(softenings), nodes_(own.bodies.tree.nodes.download()) {
    const Moments moments = moments_of(own.bodies, softenings);
    poles_ = moments.poles.download();
    roughness_ = moments.roughness.download();
    widest_ = moments.widest.download();
    narrowest_ = moments.narrowest.download();
  }

  Sources trade(const GravityArgs& args, const Buffer<Vec4>& gravity) const {
    Device& device = own_.device();
    Buffer<float> cautions(device, own_.size());
    launch(device, list_cautions, cautions.size(), args, gravity, cautions);
    Selection selection =
        select_for_ranks(own_.ranks, own_.bodies.tree, nodes_, own_.regions(cautions), std::array{Vec3d{}},
                         [&](int at, const Region& region) { return opens(args, at, region); });
    const StandIns far(swap_nodes(args, selection.closed));
    const auto all = [&](const auto& values, const auto& stand_ins) {
      return joined(selection.points.extend(values), upload(device, stand_ins));
    };
    const Buffer<Vec3d> positions = all(own_.positions, far.positions);
    const Buffer<float> masses = all(own_.masses, far.masses);
    Softenings softenings{softenings_.common,
                          softenings_.are_mixed ? all(softenings_.each, far.softenings) : Buffer<float>(),
                          softenings_.are_mixed};
    return {own_.with_others(positions, masses), std::move(softenings),
            positions.size() - own_.size() - std::ssize(far.positions)};
  }

 private:
  static const float* or_null(const HostArray<float>& values) { return values.empty() ? nullptr : values.data(); }

  bool opens(const GravityArgs& args, int at, const Region& region) const {
    const Multipole& pole = poles_[at];
    if (pole.mass == 0) return false;
    if (nodes_[at].count <= stand_ins_per_node) return true;
    // The stand-ins may lie farther out than any particle.
    const float radius = max(pole.radius, sqrt(3 * (pole.squares.x + pole.squares.y + pole.squares.z) / pole.mass));
    return must_open(args, static_cast<float>(region.gap_squared(StandIns::centre_of_mass(pole))), radius,
                     widest_support(args, or_null(widest_), at), narrowest_support(args, or_null(narrowest_), at),
                     roughness_[at] * region.need);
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
    return own_.ranks.exchange<FarNode>(out, counts).values;
  }

  const Outlook& own_;
  const Softenings& softenings_;
  HostArray<Node> nodes_;
  HostArray<Multipole> poles_;
  HostArray<float> roughness_, widest_, narrowest_;
};

}  // namespace

Index update_gravity(Buffer<Vec4>& gravity, bool is_first, const Outlook& own, const Softenings& softenings,
                     const Settings& settings, const Units& units) {
  if (own.ranks.is_alone()) {
    if (is_first) gravity = {};
    update_gravity(gravity, own.bodies, softenings, settings, units);
    return 0;
  }
  const Trader trader(own, softenings);
  const GravityArgs args = gravity_args(softenings, settings, units);
  if (is_first) {
    GravityArgs by_angle = args;
    by_angle.tolerance = 0;
    const Sources rough = trader.trade(by_angle, gravity);
    gravity.copy_from(rough_gravity(rough.bodies, moments_of(rough.bodies, rough.softenings), args), 0, own.size(), 0);
  }
  const Sources all = trader.trade(args, gravity);
  Buffer<Vec4> field = gravity.clone(all.bodies.tree.points.size() - own.size());
  update_gravity(field, all.bodies, all.softenings, settings, units);
  gravity.copy_from(field, 0, own.size(), 0);
  return all.copies;
}

}  // namespace fieldwalk::sph
