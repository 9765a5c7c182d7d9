#pragma once

#include "interopbench/kernel/kernel.hpp"

namespace interopbench {

/// It does nothing, but the GPU must be in CUDA's context to do it.
struct Wake {
  static constexpr std::string_view kernel_name = "interopbench_wake";
};

INTEROPBENCH_HD void run(const Wake& /*arguments*/, Thread /*thread*/) {}

}  // namespace interopbench
