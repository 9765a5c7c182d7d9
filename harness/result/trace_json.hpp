#pragma once

#include "result/output_file.hpp"
#include "result/result.hpp"

namespace interopbench::harness {

/// What Perfetto shows as one process, with a thread for each track.
struct Trace {
  std::string name;
  std::vector<TraceSlice> slices;
};

/// One for each case that has slices.
[[nodiscard]] std::vector<Trace> traces_of(const Result& result);

/// Chrome's trace-event JSON. `compute` is what ran the kernels.
[[nodiscard]] std::string trace_json(const std::vector<Trace>& traces, const std::string& compute);

/// Writes it and says so.
void write_trace(OutputFile& file, const std::vector<Trace>& traces, const std::string& compute);

/// Throws UsageError unless the text is a trace that this program wrote.
void check_is_trace(std::string_view text);

inline constexpr FileKind trace_kind{"--trace", check_is_trace};

}  // namespace interopbench::harness
