#pragma once

#include <string>
#include <vector>

#include "app/result/result.hpp"

namespace interopbench::harness {

/// The machine, and plainly so where its numbers are not of CUDA.
[[nodiscard]] std::string environment_banner(const Environment& environment);

/// What a run closes with: the ways to do each workload, fastest first, then what did not run and why.
[[nodiscard]] std::string summary(const Result& result);

}  // namespace interopbench::harness
