#pragma once

#include "grid/grid.h"
#include "grid/sample.shared.h"

namespace fieldwalk {

inline GridMap map_between(const Grid& from, const Grid& to) {
  return {to_float(to.to_index() * from.to_world), to_float(to.to_index()), from.size, to.size};
}

}  // namespace fieldwalk
