#pragma once

#include "kernels/pattern.hpp"

namespace interopbench::harness {

/// Writes the pattern, one texel a thread.
struct FillArguments {
  static constexpr std::string_view kernel_name = "fill";
  View to;
  PatternLayout layout;
  std::uint32_t seed;
};

INTEROPBENCH_HD void run(const FillArguments& fill, Thread texel) {
  if (!contains(fill.to, texel)) return;
  const Codes codes = pattern_codes(fill.layout, pattern_word(fill.seed, texel.x, texel.y, texel.z));
  store_texel(fill.to, texel.x, texel.y, texel.z, encode(fill.layout, codes));
}

/// The same for formats whose texel is the pattern's word itself, one chunk a thread. It runs at the speed of
/// memory, so that it hides nothing of a hand-off that costs a few microseconds.
struct FillWordsArguments {
  static constexpr std::string_view kernel_name = "fill_words";
  View to;
  std::uint32_t seed;
};

INTEROPBENCH_HD void run(const FillWordsArguments& fill, Thread chunk) {
  if (!contains_chunk(fill.to, chunk)) return;
  const auto word = [&](std::uint32_t i) -> std::uint64_t {
    return pattern_word(fill.seed, chunk.x * 4 + i, chunk.y, chunk.z);
  };
  store_chunk(fill.to, chunk.x * chunk_bytes, chunk.y, chunk.z,
              {word(0) | word(1) << 32, word(2) | word(3) << 32});
}

}  // namespace interopbench::harness
