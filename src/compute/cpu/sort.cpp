#include "compute/cpu/sort.h"

#include <array>

namespace fieldwalk::cpu {
namespace {

constexpr int digit_bits = 10;
using DigitCounts = std::array<int, 1 << digit_bits>;

/// Each digit's elements follow those of the lower digits, and of the same digit in earlier parts.
void turn_into_places(std::vector<DigitCounts>& parts) {
  int place = 0;
  for (int digit = 0; digit < 1 << digit_bits; ++digit) {
    for (DigitCounts& counts : parts) place += std::exchange(counts[digit], place);
  }
}

}  // namespace

void radix_sort(Device& device, Buffer<Uint64>& keys, Buffer<int>& values, KeyBits bits) {
  const Index count = keys.size();
  const int parts = static_cast<int>(std::clamp<Index>(count / 20'000, 1, device.info().threads));
  Buffer<Uint64> moved_keys(device, count);
  Buffer<int> moved_values(device, count);
  for (int shift = bits.first; shift < bits.end; shift += digit_bits) {
    const auto* const key = static_cast<const Uint64*>(keys.memory());
    const auto* const value = static_cast<const int*>(values.memory());
    auto* const to_key = static_cast<Uint64*>(moved_keys.memory());
    auto* const to_value = static_cast<int*>(moved_values.memory());
    std::vector<DigitCounts> places(parts);
    const auto for_each_element = [&](const auto& visit) {
#pragma omp parallel for num_threads(device.info().threads) if (parts > 1)
      for (int part = 0; part < parts; ++part) {
        const Index end = count * (part + 1) / parts;
        for (Index i = count * part / parts; i < end; ++i)
          visit(i, places[part][(key[i] >> shift) % (1 << digit_bits)]);
      }
    };
    for_each_element([](Index /*i*/, int& seen) { ++seen; });
    turn_into_places(places);
    for_each_element([&](Index i, int& next) {
      const int place = next++;
      to_key[place] = key[i];
      to_value[place] = value[i];
    });
    std::swap(keys, moved_keys);
    std::swap(values, moved_values);
  }
}

}  // namespace fieldwalk::cpu
