#pragma once

#include "interopbench/kernel/kernel.hpp"

namespace interopbench::harness {

/// The threads of one row of a load, which is one block.
inline constexpr std::uint32_t load_row_threads = 256;

/// Both sides' loads keep to this themselves, so that no count, however wrong, can hang a GPU.
inline constexpr std::uint32_t max_load_iterations = 1 << 16;

struct alignas(16) LoadTexel {
  std::uint32_t channel[4];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code.
};

/// Stands for a user's kernel: each thread reads 16 bytes, computes on them and writes them back.
struct LoadArguments {
  static constexpr std::string_view kernel_name = "load";
  std::uint64_t texels;  ///< The address of a LoadTexel for each thread, with any contents.
  std::uint32_t iterations;
};

INTEROPBENCH_HD void run(const LoadArguments& load, Thread thread) {
  const std::uint32_t index = thread.y * load_row_threads + thread.x;
  LoadTexel& stored = reinterpret_cast<LoadTexel*>(load.texels)[index];
  const LoadTexel texel = stored;
  const auto start = [&](std::uint32_t c) {
    return static_cast<float>((texel.channel[c] + (4 * index + c) * 0x9E3779B1U) >> 8) * 0x1p-24F;
  };
  float x = start(0);
  float y = start(1);
  float z = start(2);
  float w = start(3);
  // The map is chaotic and stays within 2, so the bits keep changing, as real data's do, and none overflows.
  const std::uint32_t iterations =
      load.iterations < max_load_iterations ? load.iterations : max_load_iterations;
  for (std::uint32_t i = 0; i < iterations; ++i) {
    x = x * x - 1.9F;
    y = y * y - 1.9F;
    z = z * z - 1.9F;
    w = w * w - 1.9F;
  }
  stored = {{same_bits<std::uint32_t>(x), same_bits<std::uint32_t>(y), same_bits<std::uint32_t>(z),
             same_bits<std::uint32_t>(w)}};
}

}  // namespace interopbench::harness
