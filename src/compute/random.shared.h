// Counter-based random numbers: Philox 4x32-10 (Salmon, Moraes, Dror and Shaw 2011). A draw is a pure function of
// the seed and a counter, so it does not depend on threads, devices or the order of the work.
#pragma once

#include "compute/dialect.h"

namespace fieldwalk {

struct RandomBits {
  Uint32 a, b, c, d;
};

/// `place` and `stream` make the 128-bit counter: for instance a node, and a realisation.
FW_FN RandomBits philox(Uint64 seed, Uint64 place, Uint64 stream) {
  RandomBits bits = {(Uint32)place, (Uint32)(place >> 32), (Uint32)stream, (Uint32)(stream >> 32)};
  Uint32 key_low = (Uint32)seed;
  Uint32 key_high = (Uint32)(seed >> 32);
  FW_UNROLL for (int pass = 0; pass < 10; ++pass) {
    const RandomBits mixed = {high_product(0xCD9E8D57U, bits.c) ^ bits.b ^ key_low, 0xCD9E8D57U * bits.c,
                              high_product(0xD2511F53U, bits.a) ^ bits.d ^ key_high, 0xD2511F53U * bits.a};
    bits = mixed;
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return bits;
}

/// Uniform strictly between 0 and 1.
FW_FN float uniform_float(Uint32 bits) { return ((float)(bits >> 9) + 0.5f) * (1.0f / 8388608.0f); }
FW_FN double uniform_double(Uint32 bits) { return ((double)bits + 0.5) * (1.0 / 4294967296.0); }

/// Four independent standard normal numbers, by the Box-Muller transform.
FW_FN Vec4 four_normals(RandomBits bits) {
  const Uint32 quarter_turn = 1U << 30;
  const float first = sqrt(-2.0f * log(uniform_float(bits.a)));
  const float second = sqrt(-2.0f * log(uniform_float(bits.c)));
  return vec4(vec3(first * cos_turns(bits.b), first * cos_turns(bits.b - quarter_turn), second * cos_turns(bits.d)),
              second * cos_turns(bits.d - quarter_turn));
}

}  // namespace fieldwalk
