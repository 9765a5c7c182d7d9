#pragma once

// The test pattern. Each channel of each texel is an integer, its code, that the format holds exactly, so
// every comparison can be exact. The shaders of every backend repeat this arithmetic.

#include "interopbench/kernel/chunk_access.hpp"

namespace interopbench::harness {

/// How a format holds codes.
struct PatternLayout {
  std::uint32_t mask[4];  ///< The bits that a code may have; zero where the format lacks the channel.
  float scale[4];         ///< The code of a channel whose value is 1.
  float step[4];          ///< 1 / scale.
  std::uint8_t bits[4];
  std::uint8_t offset[4];
  bool is_float;
};

[[nodiscard]] PatternLayout pattern_layout(Format format);

struct Codes {
  std::uint32_t channel[4];
};

/// The seed under which slice or layer `z` is slice 0.
INTEROPBENCH_HD std::uint32_t slice_seed(std::uint32_t seed, std::uint32_t z) {
  return seed + z * 0x42B2AE3DU;
}

/// One to one in the seed, so two frames never agree on all 32 bits of a texel.
INTEROPBENCH_HD std::uint32_t pattern_word(std::uint32_t seed, std::uint32_t x, std::uint32_t y,
                                           std::uint32_t z) {
  std::uint32_t word = slice_seed(seed, z) + x * 0x1E3779B1U + y * 0x25EBCA77U;
  word = (word ^ word >> 15) * 0x2C1B3C6DU;
  return word ^ word >> 13;
}

INTEROPBENCH_HD Codes pattern_codes(const PatternLayout& layout, std::uint32_t word) {
  return {{word & layout.mask[0], (word >> 8 | word << 24) & layout.mask[1],
           (word >> 16 | word << 16) & layout.mask[2], (word >> 24 | word << 8) & layout.mask[3]}};
}

/// The bits that stand for `code` in channel `c`.
INTEROPBENCH_HD std::uint32_t channel_bits(const PatternLayout& layout, int c, std::uint32_t code) {
  if (!layout.is_float || code == 0) return code;
  const auto single = same_bits<std::uint32_t>(static_cast<float>(code) * layout.step[c]);
  if (layout.bits[c] == 32) return single;
  // Codes are normal numbers with few digits, so narrowing only moves the exponent's bias.
  const std::uint32_t half = (single >> 13) - (112U << 10);
  return layout.bits[c] == 16 ? half : half >> (15 - layout.bits[c]);
}

INTEROPBENCH_HD std::uint32_t channel_of(const PatternLayout& layout, int c, Chunk texel) {
  const std::uint64_t word = layout.offset[c] < 64 ? texel.low : texel.high;
  return static_cast<std::uint32_t>(word >> (layout.offset[c] % 64) & ((1ULL << layout.bits[c]) - 1));
}

INTEROPBENCH_HD Chunk encode(const PatternLayout& layout, const Codes& codes) {
  Chunk texel;
  for (int c = 0; c < 4; ++c) {
    const std::uint64_t placed = std::uint64_t{channel_bits(layout, c, codes.channel[c])}
                                 << (layout.offset[c] % 64);
    texel.low |= layout.offset[c] < 64 ? placed : 0;
    texel.high |= layout.offset[c] < 64 ? 0 : placed;
  }
  return texel;
}

/// Values outside [0, 1], which only wrong data has, are clamped.
INTEROPBENCH_HD std::uint32_t code_of(const PatternLayout& layout, int c, float value) {
  const float clamped = value > 0 ? (value < 1 ? value : 1) : 0;
  return static_cast<std::uint32_t>(clamped * layout.scale[c] + (layout.is_float ? 0.0F : 0.5F)) &
         layout.mask[c];
}

INTEROPBENCH_HD Codes decode(const PatternLayout& layout, Chunk texel) {
  Codes codes;
  for (int c = 0; c < 4; ++c) {
    const std::uint32_t bits = channel_of(layout, c, texel);
    if (!layout.is_float) {
      codes.channel[c] = bits;
    } else if (layout.bits[c] == 32) {
      codes.channel[c] = code_of(layout, c, same_bits<float>(bits));
    } else {
      codes.channel[c] =
          code_of(layout, c, half_to_float(layout.bits[c] == 16 ? bits : bits << (15 - layout.bits[c])));
    }
  }
  return codes;
}

}  // namespace interopbench::harness
