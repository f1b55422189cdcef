#include "grid/bit_mask.h"

#include <algorithm>
#include <bit>

#include "compute/launch.h"
#include "grid/bit_mask.kernel.h"

namespace fieldwalk {
namespace {

/// Calls `visit(word, bits)` for the words of its row that a run reaches into.
template <class Visit>
void for_each_word(const VoxelRun& run, const Visit& visit) {
  for (int x = run.first; x < run.end; x += word_bits - x % word_bits) {
    const int length = min(run.end - x, word_bits - x % word_bits);
    visit(x / word_bits, ~Uint64{0} >> (word_bits - length) << x % word_bits);
  }
}

Uint64 from_previous_bits(const Uint64* word) { return word[0] << 1 | word[-1] >> (word_bits - 1); }
Uint64 from_next_bits(const Uint64* word) { return word[0] >> 1 | word[1] << (word_bits - 1); }

}  // namespace

BitMask::BitMask(const Grid& grid, std::span<const VoxelRun> runs)
    : grid_(grid),
      counts_{grid.size.x / word_bits + 1, grid.size.y + 1, grid.size.z + 2},
      words_(voxel_count(counts_)) {
  for (const VoxelRun& run : runs) add(run);
}

void BitMask::add(const VoxelRun& run) {
  Uint64* const row = &words_[row_start(run.y, run.z)];
  for_each_word(run, [&](int word, Uint64 bits) { row[word] |= bits; });
}

BitMask BitMask::full(const Grid& grid) {
  BitMask mask(grid);
  for (int y = 0; y < grid.size.y; ++y) mask.add({0, grid.size.x, y, 0});
  for (int z = 1; z < grid.size.z; ++z)
    std::copy_n(&mask.words_[mask.plane()], mask.plane(), &mask.words_[mask.row_start(0, z)]);
  return mask;
}

BitMask BitMask::between(const Volume& volume, double low, double high) {
  BitMask mask(volume.grid);
  in_tiles({.grid = volume.grid, .is_whole = {1, 1, 0}}, {reading(volume)}, [&](const Tile& slab, auto& values) {
    const Int3 words{mask.counts_.x, mask.counts_.y, slab.size.z};
    Buffer<Uint64> bits(values.device(), voxel_count(words));
    launch(bits.device(), pack_bits, words, words, slab.size, static_cast<float>(low), static_cast<float>(high), values,
           bits);
    bits.download(std::span(mask.words_).subspan(mask.row_start(0, slab.first.z), bits.size()));
  });
  return mask;
}

BitMask BitMask::before_x(const Grid& grid, double x) {
  BitMask mask(grid);
  const double step = grid.to_world.linear.x.x;
  const auto length = static_cast<double>(grid.size.x);
  for (int z = 0; z < grid.size.z; ++z) {
    for (int y = 0; y < grid.size.y; ++y) {
      const double gap = x - grid.position({0, y, z}).x;
      if (step > 0) mask.add({0, static_cast<int>(clamp(std::ceil(gap / step), 0.0, length)), y, z});
      if (step < 0) mask.add({static_cast<int>(clamp(floor(gap / step) + 1, 0.0, length)), grid.size.x, y, z});
      if (step == 0 && gap > 0) mask.add({0, grid.size.x, y, z});
    }
  }
  return mask;
}

bool BitMask::contains(Int3 voxel) const {
  return (words_[row_start(voxel.y, voxel.z) + voxel.x / word_bits] >> voxel.x % word_bits & 1) != 0;
}

Index BitMask::count() const {
  Index total = 0;
  for (const Uint64 word : words_) total += word != 0 ? std::popcount(word) : 0;
  return total;
}

Index BitMask::count(const VoxelRun& run) const {
  const Uint64* const row = &words_[row_start(run.y, run.z)];
  Index total = 0;
  for_each_word(run,
                [&](int word, Uint64 bits) { total += (row[word] & bits) != 0 ? std::popcount(row[word] & bits) : 0; });
  return total;
}

std::vector<VoxelRun> BitMask::runs() const {
  std::vector<VoxelRun> runs;
  for (int z = 0; z < grid_.size.z; ++z) {
    for (int y = 0; y < grid_.size.y; ++y) {
      const Uint64* const row = &words_[row_start(y, z)];
      for (int word = 0; word < counts_.x; ++word) {
        for (Uint64 edges = row[word] ^ from_previous_bits(row + word); edges != 0; edges &= edges - 1) {
          const int bit = std::countr_zero(edges);
          if ((row[word] >> bit & 1) != 0) runs.push_back({word * word_bits + bit, 0, y, z});
          runs.back().end = word * word_bits + bit;
        }
      }
    }
  }
  return runs;
}

std::optional<VoxelBox> BitMask::bounds() const {
  Int3 low = grid_.size;
  Int3 end{};
  for (const VoxelRun& run : runs()) {
    low = min(low, ints3(run.first, run.y, run.z));
    end = max(end, ints3(run.end, run.y + 1, run.z + 1));
  }
  return end.x > 0 ? std::optional(VoxelBox{low, end - low}) : std::nullopt;
}

Volume BitMask::volume(Device& device, const VoxelBox& box) const {
  Volume volume = unset_volume(device, grid_.window(box.first, box.size));
  in_tiles({volume.grid}, {writing(volume)}, [&](const Tile& tile, auto& values) {
    const Int3 first = box.first + tile.first;
    launch(device, unpack_bits, tile.size, counts_, tile.size, first * ints3(1, 1, 0),
           upload(device, std::span(words_).subspan(row_start(0, first.z), plane() * tile.size.z)), values);
  });
  return volume;
}

BitMask BitMask::beside(int axis, int step) const {
  BitMask result = full(grid_);
  const Index offset = step * (axis == 1 ? counts_.x : plane());
  const Index end = std::ssize(words_) - plane();
  for (Index i = plane(); i < end; ++i) {
    const Uint64 along_row = step > 0 ? from_next_bits(&words_[i]) : from_previous_bits(&words_[i]);
    result.words_[i] &= axis == 0 ? along_row : words_[i + offset];
  }
  return result;
}

BitMask operator&(BitMask first, const BitMask& second) {
  std::ranges::transform(first.words_, second.words_, first.words_.begin(), std::bit_and());
  return first;
}

BitMask operator|(BitMask first, const BitMask& second) {
  std::ranges::transform(first.words_, second.words_, first.words_.begin(), std::bit_or());
  return first;
}

BitMask operator-(BitMask first, const BitMask& second) {
  std::ranges::transform(first.words_, second.words_, first.words_.begin(), [](Uint64 a, Uint64 b) { return a & ~b; });
  return first;
}

void grow_apart(BitMask& first, BitMask& second, const BitMask& allowed, int steps) {
  struct Gain {
    Index at;
    Uint64 of_first, of_second;
  };
  const auto around = [row = Index{first.counts_.x}, plane = first.plane()](const Uint64* word) {
    return from_previous_bits(word) | from_next_bits(word) | word[-row] | word[row] | word[-plane] | word[plane];
  };
  const auto free_at = [&](Index i) { return allowed.words_[i] & ~(first.words_[i] | second.words_[i]); };
  std::vector<Index> open;
  for (Index i = 0; i < std::ssize(allowed.words_); ++i) {
    if (free_at(i) != 0) open.push_back(i);
  }
  std::vector<Gain> gains;
  for (int step = 0; step < steps; ++step) {
    gains.clear();
    for (const Index i : open) {
      const Uint64 of_first = around(&first.words_[i]) & free_at(i);
      const Uint64 of_second = around(&second.words_[i]) & free_at(i) & ~of_first;
      if ((of_first | of_second) != 0) gains.push_back({i, of_first, of_second});
    }
    if (gains.empty()) return;
    for (const Gain& gain : gains) {
      first.words_[gain.at] |= gain.of_first;
      second.words_[gain.at] |= gain.of_second;
    }
    std::erase_if(open, [&](Index i) { return free_at(i) == 0; });
  }
}

}  // namespace fieldwalk
