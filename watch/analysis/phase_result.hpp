#pragma once

#include "watch/analysis/phases.hpp"
#include "watch/analysis/result.hpp"

namespace interopbench::harness::watch {

[[nodiscard]] Parts parts_of(const Spending& spent);

/// Its figures, with no findings yet.
[[nodiscard]] PhaseResult result_of(const Phase& phase, const Frame& typical);

}  // namespace interopbench::harness::watch
