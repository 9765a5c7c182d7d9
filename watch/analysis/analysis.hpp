#pragma once

#include "system/system_info.hpp"
#include "watch/analysis/observer.hpp"
#include "watch/analysis/result.hpp"

namespace interopbench::harness::watch {

/// Why the tracer did not start in a process, with the remedy.
[[nodiscard]] std::string obstacle_text(const tracer::NotStarted& event);

/// All that the events show, of a program that started at that moment. The caller adds what it knows itself.
[[nodiscard]] WatchResult analyse(const Observer& observer, const SystemInfo& system, double started_us);

}  // namespace interopbench::harness::watch
