// Packs voxels into bits, and unpacks them.
#pragma once

#include "grid/sample.shared.h"

namespace fieldwalk {

enum { word_bits = 64 };

/// `words` counts those of a row, and the rows of a plane. Bits beyond the voxels are 0.
FW_VOXEL_KERNEL(pack_bits, Int3 word, Int3 words, Int3 size, float low, float high, FW_IN(float) values,
                FW_OUT(Uint64) bits) {
  const int count = word.y < size.y ? min(size.x - word.x * word_bits, (int)word_bits) : 0;
  const Index first = voxel_index(size, word * ints3(word_bits, 1, 1));
  Uint64 own = 0;
  for (Index bit = 0; bit < count; ++bit)
    own |= (Uint64)((values[first + bit] > low) & (values[first + bit] < high)) << bit;
  bits[voxel_index(words, word)] = own;
}

FW_VOXEL_KERNEL(unpack_bits, Int3 voxel, Int3 words, Int3 size, Int3 first, FW_IN(Uint64) bits, FW_OUT(float) values) {
  const Int3 at = first + voxel;
  values[voxel_index(size, voxel)] =
      (float)(int)(bits[voxel_index(words, ints3(at.x / word_bits, at.y, at.z))] >> at.x % word_bits & 1);
}

}  // namespace fieldwalk
