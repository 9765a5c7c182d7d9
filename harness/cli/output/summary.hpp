#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"

namespace interopbench::harness {

/// The machine, and plainly so where its numbers are not of CUDA.
[[nodiscard]] std::string environment_banner(const Environment& environment);

/// What did not run and why, the warnings, and the count of each status.
[[nodiscard]] std::string problems_and_totals(const Result& result);

/// For standard error: the cases that have no time. Empty where there are none.
[[nodiscard]] std::string not_measured(const Result& result);

/// What `advise` closes with: the advice for today's frame on `route`, or where there is none a run's
/// summary.
[[nodiscard]] std::string advice_summary(const Result& result, std::string_view route = {});

/// What a run closes with: the ways to do each workload, fastest first, then what did not run and why.
[[nodiscard]] std::string summary(const Result& result);

}  // namespace interopbench::harness
