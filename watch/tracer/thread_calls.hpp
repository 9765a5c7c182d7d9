#pragma once

#include "watch/tracer/event.hpp"

/// Times this thread's calls, and notices what it does between them.
namespace interopbench::tracer {

/// A driver, or another tool, may make a traced call inside one. Only the outer one is the program's.
inline thread_local bool is_in_traced_call = false;

/// Just before a call. It gives the call's begin.
[[nodiscard]] std::int64_t begin_call();
/// Just after it.
[[nodiscard]] Span end_call(std::int64_t begin);

/// For a query that does not block. A quick run of them is recorded as one wait. Returns whether this one
/// continues a run.
bool note_poll(Api api);

}  // namespace interopbench::tracer
