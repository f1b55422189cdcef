#pragma once

#include "geo/kriging_system.h"

namespace fieldwalk::geo {

struct SimulationSettings {
  Variogram variogram;  ///< Of the scores.
  Search search;
  int realisations = 100;
  int lines = 1000;
  Uint64 seed = 1;
};

struct FixedWave;
struct BandsArgs;

/// Gaussian fields of mean 0 on a lattice, which honour the samples.
class TurningBands {
 public:
  TurningBands(Device& device, Monitor& monitor, const Samples& scores, const Lattice& lattice,
               const SimulationSettings& settings);

  /// A row for each realisation, and perhaps a few spare ones, of the lattice's points in these cells.
  Buffer<float> simulate(const Buffer<int>& cells) const;

  Index bytes_per_point() const { return system_.bytes_per_target() + Index{16} * quads_; }

 private:
  BandsArgs arguments(Index points, int k) const;

  Monitor& monitor_;
  SimulationSettings settings_;
  Lattice lattice_;
  int quads_;
  KrigingSystem system_;
  Buffer<FixedWave> waves_;
  Buffer<Vec4> residuals_;
};

}  // namespace fieldwalk::geo
