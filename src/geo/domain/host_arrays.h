// Arrays on the host with an element for each block. The system takes longer to map their pages than one thread takes
// to fill them.
#pragma once

#include "base/host_array.h"
#include "base/vector.h"

namespace fieldwalk::geo {

/// What `of` gives for each number up to `count`, on all cores.
template <class Of>
auto tabulated(Index count, const Of& of) {
  HostArray<decltype(of(count))> values(count);
#pragma omp parallel for if (count > Index{1} << 20)
  for (Index i = 0; i < count; ++i) values[i] = of(i);
  return values;
}

}  // namespace fieldwalk::geo
