#pragma once

#include "kernels/pattern.hpp"

namespace interopbench::harness {

/// What checks have found. Counting the checks too means that one which never ran cannot pass.
struct CheckCounters {
  std::uint32_t checks = 0;
  std::uint32_t wrong_texels = 0;
};

inline constexpr std::uint32_t spot_texels = 4;

/// Compares a view with the pattern: every texel, last first, or only `spot_texels` of them.
struct CheckArguments {
  static constexpr std::string_view kernel_name = "check";
  View from;
  PatternLayout layout;
  std::uint32_t seed;
  std::uint32_t tolerance;  ///< In steps of a normalised channel.
  bool every_texel;
  bool packed_from_half;   ///< The pattern was written as RGBA16F and converted since.
  std::uint64_t counters;  ///< The address of a CheckCounters.
};

INTEROPBENCH_HD void count(std::uint32_t& counter) {
#ifdef __CUDA_ARCH__
  atomicAdd(&counter, 1U);
#else
  ++counter;
#endif
}

/// The last texel, the first, and two that move with the seed.
INTEROPBENCH_HD Thread spot_texel(Extent size, std::uint32_t seed, std::uint32_t index) {
  if (index == 0) return {size.width - 1, size.height - 1, size.depth - 1};
  if (index == 1) return {0, 0, 0};
  const std::uint32_t word = pattern_word(seed, index, 0, 0);
  return {word % size.width, (word >> 8) % size.height, (word >> 16) % size.depth};
}

INTEROPBENCH_HD void run(const CheckArguments& check, Thread thread) {
  CheckCounters& counters = *reinterpret_cast<CheckCounters*>(check.counters);
  const Extent size = check.from.extent;
  if ((thread.x | thread.y | thread.z) == 0) count(counters.checks);
  if (check.every_texel ? !contains(check.from, thread) : thread.x >= spot_texels || thread.y != 0) return;
  // A reader that follows the writer's order trails it, and misses a missing barrier.
  const Thread at = check.every_texel ? Thread{size.width - 1 - thread.x, size.height - 1 - thread.y,
                                               size.depth - 1 - thread.z}
                                      : spot_texel(size, check.seed, thread.x);

  const Chunk texel = load_texel(check.from, at.x, at.y, at.z);
  const std::uint32_t word = pattern_word(check.seed, at.x, at.y, at.z);
  const Codes codes = pattern_codes(check.layout, word);
  bool wrong = false;
  for (int c = 0; c < 4; ++c) {
    const std::uint32_t half_code = (c == 0 ? word : word >> (8 * c) | word << (32 - 8 * c)) % 2048;
    const std::uint32_t expected = check.packed_from_half ? (half_code * check.layout.mask[c] + 1024) / 2048
                                                          : channel_bits(check.layout, c, codes.channel[c]);
    const std::uint32_t found = channel_of(check.layout, c, texel);
    wrong |= (found > expected ? found - expected : expected - found) > check.tolerance;
  }
  if (wrong) count(counters.wrong_texels);
}

}  // namespace interopbench::harness
