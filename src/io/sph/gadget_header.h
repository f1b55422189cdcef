#pragma once

#include "sph/particles.h"

namespace fieldwalk::io {

/// What both of GADGET's formats say before their particles.
struct GadgetHeader {
  std::array<Index, sph::particle_types> counts{};
  std::array<double, sph::particle_types> masses{};  ///< 0 where each particle has its own.
  double time = 0;
  double box_size = 0;
  Index files = 1;
};

struct GadgetFile {
  GadgetHeader header;
  sph::Particles particles;
};

}  // namespace fieldwalk::io
