#pragma once

#include <chrono>

#include "interopbench/kernel/kernel.hpp"

namespace interopbench::harness {

/// Stores the GPU's clock, in nanoseconds. Events would not do: they give only differences between
/// themselves.
struct TimestampArguments {
  static constexpr std::string_view kernel_name = "timestamp";
  std::uint64_t address;
};

INTEROPBENCH_HD void run(const TimestampArguments& timestamp, Thread /*thread*/) {
  std::uint64_t now = 0;
#ifdef __CUDA_ARCH__
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
#else
  now = static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
#endif
  *reinterpret_cast<std::uint64_t*>(timestamp.address) = now;
}

}  // namespace interopbench::harness
