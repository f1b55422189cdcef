#include "compute/opencl/sort.h"

#include "compute/launch.h"
#include "compute/opencl/sort.kernel.h"

namespace fieldwalk::opencl {

void scan_in_tiles(Device& device, Buffer<int>& values) {
  Buffer<int> tile_sums(device, ceil_div(values.size(), tile_size));
  launch(device, scan_tiles, tile_sums.size(), values.size(), values, tile_sums);
  if (tile_sums.size() == 1) return;
  scan_in_tiles(device, tile_sums);
  launch(device, add_tile_offsets, values.size(), tile_sums, values);
}

void radix_sort(Device& device, Buffer<Uint64>& keys, Buffer<int>& values, KeyBits bits) {
  const Index count = keys.size();
  const Index tiles = ceil_div(count, tile_size);
  Buffer<Uint64> moved_keys(device, count);
  Buffer<int> moved_values(device, count);
  Buffer<int> offsets(device, tiles * radix);
  Buffer<int> turns(device, count);
  for (int shift = bits.first; shift < bits.end; shift += radix_bits) {
    const RadixPass pass{count, tiles, shift};
    launch(device, order_digits, tiles, pass, keys, offsets, turns);
    scan_in_tiles(device, offsets);
    launch(device, move_pairs, count, pass, keys, values, offsets, turns, moved_keys, moved_values);
    std::swap(keys, moved_keys);
    std::swap(values, moved_values);
  }
}

}  // namespace fieldwalk::opencl
