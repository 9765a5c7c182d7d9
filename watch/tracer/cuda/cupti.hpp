#pragma once

#include <cupti.h>

namespace interopbench::tracer::cuda {

// clang-format off
#define INTEROPBENCH_TRACER_CUPTI(each) \
  each(ActivityDisable) each(ActivityEnable) each(ActivityFlushAll) each(ActivityGetNextRecord) \
  each(ActivityRegisterCallbacks) each(ActivityRegisterTimestampCallback) each(EnableCallback) \
  each(GetCallbackName) each(GetResultString) each(Subscribe)
// clang-format on

/// Loaded at run time, so that a machine without it gets a message and a program that still starts.
struct Cupti {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define INTEROPBENCH_TRACER_MEMBER(name) decltype(&cupti##name) name = nullptr;
  INTEROPBENCH_TRACER_CUPTI(INTEROPBENCH_TRACER_MEMBER)
#undef INTEROPBENCH_TRACER_MEMBER
};

/// Thrown while CUPTI is being set up.
struct CuptiError {
  CUptiResult result;
};

inline void require(CUptiResult result) {
  if (result != CUPTI_SUCCESS) throw CuptiError{result};
}

/// Records the calls of roles.hpp. It comes first, as it fails
/// where another profiler holds CUPTI. The argument of both must live for ever.
void trace_calls(const Cupti& cupti);

/// Records when each kernel, copy and memset ran.
void trace_work(const Cupti& cupti);

}  // namespace interopbench::tracer::cuda
