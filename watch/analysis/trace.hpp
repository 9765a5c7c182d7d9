#pragma once

#include "measure/outcome.hpp"
#include "watch/analysis/frame.hpp"
#include "watch/analysis/repetition.hpp"

namespace interopbench::harness::watch {

/// Those calls and their activities, on the tracks "CPU", "CUDA" and "graphics". Slices of one track must
/// nest, so one that overlaps another goes to "CUDA 2" and the like.
[[nodiscard]] std::vector<TraceSlice> trace_of(Calls calls, Range range, FrameActivities activities);

}  // namespace interopbench::harness::watch
