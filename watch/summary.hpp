#pragma once

#include "watch/analysis/result.hpp"

namespace interopbench::harness {

/// What `watch` closes with.
[[nodiscard]] std::vector<std::string> summary_sentences(const watch::WatchResult& result);

[[nodiscard]] std::string watch_text(const watch::WatchResult& result);

}  // namespace interopbench::harness
