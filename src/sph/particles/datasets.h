// The input's datasets that a run does not use, such as Metallicity. They stay on the host, as they were stored, and
// follow their particles into every snapshot.
#pragma once

#include <string>

#include "base/element.h"
#include "base/host_array.h"
#include "base/vector.h"

namespace fieldwalk::sph {

struct Dataset {
  std::string name;
  int type = 0;  ///< Of the particles.
  Element element = Element::float64;
  Index columns = 0;  ///< 0 for a list of numbers.
  HostArray<Byte> bytes;

  Index row_bytes() const {
    return max<Index>(columns, 1) * with_type(element, [](auto number) { return Index{sizeof(number)}; });
  }
};

}  // namespace fieldwalk::sph
