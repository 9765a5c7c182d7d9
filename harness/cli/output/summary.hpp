#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"

namespace interopbench::harness {

inline constexpr std::string_view paced_gap_note =
    "A paced frame's first gap starts at its due time, so it also holds the CPU's calls and the GPU's "
    "waking.";

/// The machine, and plainly so where its numbers are not of CUDA.
[[nodiscard]] std::string environment_banner(const Environment& environment);

/// A paragraph on how much of a hand-off is the GPU switching contexts, where the result has the control.
[[nodiscard]] std::string context_switches(const Result& result);

/// What did not run and why, the warnings, and the count of each status.
[[nodiscard]] std::string problems_and_totals(const Result& result);

/// For standard error: the cases that have no time. Empty where there are none.
[[nodiscard]] std::string not_measured(const Result& result);

/// What a run closes with: the ways to do each workload, fastest first, then what did not run and why.
[[nodiscard]] std::string summary(const Result& result);

}  // namespace interopbench::harness
