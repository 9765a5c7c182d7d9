#pragma once

#include "watch/analysis/phases.hpp"
#include "watch/analysis/result.hpp"

namespace interopbench::harness::watch {

/// What is wrong with the phase's frames, the costliest first. None is about less than a change must save to
/// pay.
[[nodiscard]] std::vector<WatchFinding> findings_of(const Phase& phase, const Frame& typical,
                                                    const PhaseResult& result);

}  // namespace interopbench::harness::watch
