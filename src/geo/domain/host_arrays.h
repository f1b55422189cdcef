// Arrays on the host with an element for each block. The system takes longer to map their pages than one thread takes
// to fill them, or than a GPU takes to find their values.
#pragma once

#include <sys/mman.h>

#include <thread>

#include "base/host_array.h"
#include "compute/device.h"

namespace fieldwalk::geo {

/// What `of` gives for each number up to `count`, on all cores.
template <class Of>
auto tabulated(Index count, const Of& of) {
  HostArray<decltype(of(count))> values(count);
#pragma omp parallel for if (count > Index{1} << 20)
  for (Index i = 0; i < count; ++i) values[i] = of(i);
  return values;
}

/// Maps the pages of arrays in the background, while a GPU works towards filling them. That changes no value.
class PageMapper {
 public:
  template <class... T>
  void add(const Device& device, HostArray<T>&... arrays) {
    if (device.info().is_gpu) (start(std::as_writable_bytes(std::span(arrays))), ...);
  }

 private:
  void start([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef MADV_POPULATE_WRITE
    if (host_alignment(bytes.size()) != std::align_val_t{huge_page_bytes}) return;
    threads_.emplace_back([bytes](const std::stop_token& stop) {
      for (std::size_t end = huge_page_bytes; end <= bytes.size() && !stop.stop_requested(); end += huge_page_bytes)
        madvise(&bytes[end - huge_page_bytes], huge_page_bytes, MADV_POPULATE_WRITE);
    });
#endif
  }

  std::vector<std::jthread> threads_;
};

}  // namespace fieldwalk::geo
