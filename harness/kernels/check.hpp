#pragma once

#include "kernels/pattern.hpp"

namespace interopbench::harness {

/// What checks have found. Counting the checks too means that one which never ran cannot pass.
struct CheckCounters {
  std::uint32_t checks = 0;
  std::uint32_t wrong_texels = 0;
};

inline constexpr std::uint32_t spot_texels = 4;

/// How 32-bit words hold the pattern of r32f after it has been through 24-bit depth, which rounds it.
enum class DepthWords : std::uint8_t { none, rounded_floats, low_24_bits, high_24_bits };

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
  DepthWords depth = DepthWords::none;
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

/// Counts the check, and gives the texel that this thread looks at. False where it has none.
INTEROPBENCH_HD bool begin_check(const CheckArguments& check, Thread thread, Thread& at) {
  const Extent size = check.from.extent;
  if ((thread.x | thread.y | thread.z) == 0) count(reinterpret_cast<CheckCounters*>(check.counters)->checks);
  if (check.every_texel ? !contains(check.from, thread) : thread.x >= spot_texels || thread.y != 0)
    return false;
  // A reader that follows the writer's order trails it, and misses a missing barrier.
  at = check.every_texel
           ? Thread{size.width - 1 - thread.x, size.height - 1 - thread.y, size.depth - 1 - thread.z}
           : spot_texel(size, check.seed, thread.x);
  return true;
}

INTEROPBENCH_HD bool differ(std::uint32_t a, std::uint32_t b, std::uint32_t tolerance) {
  return (a > b ? a - b : b - a) > tolerance;
}

INTEROPBENCH_HD std::uint32_t depth_code(const CheckArguments& check, std::uint32_t word) {
  if (check.depth != DepthWords::rounded_floats)
    return check.depth == DepthWords::high_24_bits ? word >> 8 : word & 0xffffffU;
  const auto depth = same_bits<float>(word);
  return depth >= 0 && depth <= 1 ? static_cast<std::uint32_t>(depth * 0x1p24F) : ~0U;
}

INTEROPBENCH_HD void run(const CheckArguments& check, Thread thread) {
  Thread at{};
  if (!begin_check(check, thread, at)) return;
  const Chunk texel = load_texel(check.from, at.x, at.y, at.z);
  const std::uint32_t word = pattern_word(check.seed, at.x, at.y, at.z);
  const Codes codes = pattern_codes(check.layout, word);
  bool wrong = false;
  for (int c = 0; c < 4; ++c) {
    const std::uint32_t half_code = (c == 0 ? word : word >> (8 * c) | word << (32 - 8 * c)) % 2048;
    const std::uint32_t expected = check.packed_from_half ? (half_code * check.layout.mask[c] + 1024) / 2048
                                                          : channel_bits(check.layout, c, codes.channel[c]);
    const std::uint32_t found = channel_of(check.layout, c, texel);
    wrong |= differ(found, expected, check.tolerance);
  }
  if (check.depth != DepthWords::none)
    wrong =
        differ(depth_code(check, static_cast<std::uint32_t>(texel.low)), codes.channel[0], check.tolerance);
  if (wrong) count(reinterpret_cast<CheckCounters*>(check.counters)->wrong_texels);
}

}  // namespace interopbench::harness
