#pragma once

#include "watch/analysis/result.hpp"

namespace interopbench::harness {

/// What `watch` closes with.
[[nodiscard]] std::string watch_text(const watch::WatchResult& result);

}  // namespace interopbench::harness
