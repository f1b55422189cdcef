// Host memory for large results, which is made ready while a GPU is still computing them.
#pragma once

#include <vector>

#include "compute/page_mapper.h"
#include "grid/volume.h"

namespace fieldwalk {

class Landing {
 public:
  /// For downloads of these many floats. It does nothing where the host computes, or may need its memory for streaming.
  Landing(Device& device, const std::vector<Index>& sizes);

  /// As `fieldwalk::download`.
  template <int Components>
  OnGrid<HostArray<float>, Components> download(OnGrid<Voxels, Components> on_device) {
    return {on_device.grid, download(std::move(on_device.values))};
  }

 private:
  HostArray<float> download(Voxels values);

  std::vector<HostArray<float>> arrays_;
  PageMapper mapper_;
};

}  // namespace fieldwalk
