// Host memory for large results, which is made ready while a GPU is still computing them.
#pragma once

#include <future>
#include <vector>

#include "grid/volume.h"

namespace fieldwalk {

/// The first write to each page of an array takes longer than the bus does, so other threads make those writes early.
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

  std::vector<std::pair<Index, std::future<HostArray<float>>>> arrays_;
};

}  // namespace fieldwalk
