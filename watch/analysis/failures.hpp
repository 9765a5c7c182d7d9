#pragma once

#include "system/system_info.hpp"
#include "watch/analysis/observer.hpp"
#include "watch/analysis/result.hpp"

namespace interopbench::harness::watch {

[[nodiscard]] WatchFinding explain(const FailedCall& call, std::uint64_t times, const SystemInfo& system);

}  // namespace interopbench::harness::watch
