#pragma once

#include "interopbench/kernel/kernel.hpp"

namespace interopbench::harness {

/// Keeps the GPU waiting, and touches no memory, while the CPU enqueues work that is to run without gaps.
struct SpinArguments {
  static constexpr std::string_view kernel_name = "spin";
  long long cycles;
};

INTEROPBENCH_HD void run([[maybe_unused]] const SpinArguments& spin, Thread /*thread*/) {
#ifdef __CUDA_ARCH__
  constexpr long long most_cycles = 10'000'000;
  for (const long long start = clock64(); clock64() - start < min(spin.cycles, most_cycles);) {
  }
#endif
}

}  // namespace interopbench::harness
