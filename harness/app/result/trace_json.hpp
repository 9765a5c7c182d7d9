#pragma once

#include "app/result/result_file.hpp"

namespace interopbench::harness {

/// Chrome's trace-event JSON, with a process for each case that has a trace and a thread for each track.
[[nodiscard]] std::string trace_json(const Result& result);

/// Throws UsageError unless the text is a trace that this program wrote.
void check_is_trace(std::string_view text);

inline constexpr FileKind trace_kind{"--trace", check_is_trace};

}  // namespace interopbench::harness
