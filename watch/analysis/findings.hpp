#pragma once

#include "system/system_info.hpp"
#include "watch/analysis/observer.hpp"
#include "watch/analysis/result.hpp"

namespace interopbench::harness::watch {

/// What is wrong with the frames, the costliest first. `result` has their metrics.
[[nodiscard]] std::vector<WatchFinding> frame_findings(const Frames& frames, const WatchResult& result);

[[nodiscard]] WatchFinding explain(const FailedCall& call, std::uint64_t times, const SystemInfo& system);

}  // namespace interopbench::harness::watch
