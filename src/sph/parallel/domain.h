// The domain decomposition: which particles a rank holds, and their migration. Each particle has a home, which is the
// rank that read it and will write it. Between those times it is with the rank whose segment of the Morton curve it
// lies on. A lone rank's particles never move.
#pragma once

#include "sph/parallel/selection.h"
#include "sph/particles/checkpoint.h"

namespace fieldwalk::sph {

/// The particles whose home is a rank, in the order of the input.
struct Home {
  Layout layout;
  Catalogue catalogue;
  HostFields fields;
};

class Domain {
 public:
  explicit Domain(Communicator& comm) : comm_(comm) {}

  /// Makes this rank the home of these particles. Among several, their fields gain those that tell the way back.
  void reset(Catalogue catalogue, DeviceFields& fields);

  Communicator& comm() const { return comm_; }
  /// After `remove_gas`, only its totals hold.
  const Layout& layout() const { return layout_; }

  /// How many of those that it holds are gas. They come first.
  Index gas() const { return gas_; }

  /// Of the curve, if it has been cut.
  const std::optional<Box>& frame() const { return frame_; }
  /// `tree` holds all that this rank does.
  DomainTree domain_tree_of(const Tree& tree) const { return {frame_, extent_, tree}; }
  /// For messages.
  Uint64 id_of(const DeviceFields& held, Index particle) const;
  int type_of(const DeviceFields& held, Index particle) const;

  /// Whether the particles have had some steps in which to mix.
  bool needs_balancing(const Clock& clock) const;

  /// Gives each rank an equal part of the work of a cycle that lasts `span`. Every field goes with its particles.
  void balance(const Clock& clock, double span, DeviceFields& held);

  /// Keeps the held particles at these places, in their order. Only gas may be left out.
  void remove_gas(const Buffer<int>& kept, DeviceFields& held);

  /// Brings fields of the `held` particles to the hosts of their homes.
  Home bring_home(const DeviceFields& held, const DeviceFields& wanted) const;

 private:
  Index home_place_of(const DeviceFields& held, Index particle) const;
  HostFields send_home(const DeviceFields& held, const DeviceFields& wanted) const;

  Communicator& comm_;
  Catalogue catalogue_;  ///< It still has the particles that were removed, since a step cannot wait for the host.
  bool has_lost_gas_ = false;
  Layout layout_;
  Index gas_ = 0;
  std::optional<Box> frame_;
  float extent_ = 0;
  Clock balanced_at_;
};

}  // namespace fieldwalk::sph
