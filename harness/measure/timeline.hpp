#pragma once

#include "measure/outcome.hpp"

namespace interopbench::harness {

/// One side's turn. Times are microseconds on the host's clock, from the start of the recording.
struct Turn {
  Side side = Side::cuda;
  std::array<double, 4> cpu = {};  ///< When the CPU reached each Moment.
  double begin = 0;                ///< On the GPU.
  double end = 0;
  bool is_ahead =
      false;  ///< It follows a paced frame, has no work, and begins when the GPU has switched to CUDA.
};

struct RecordedHandOff {
  std::optional<double> due = {};  ///< Of a paced one.
  std::vector<Turn> turns = {};
};

/// What the two sides did in some hand-offs, in the order that the CPU issued it.
struct Timeline {
  /// Otherwise each side's times were moved to the host's clock on their own, to within microseconds.
  bool one_clock = true;
  std::vector<RecordedHandOff> hand_offs = {};
};

/// Adds each side's span and the gaps between them, for each frame, or a note on why a gap is left out. A
/// paced frame's first gap starts at its due time. Flat out, the first hand-off only shows where the second's
/// gap starts.
void add_gaps_and_spans(Round& round, const Timeline& timeline, std::uint32_t frames_per_hand_off);

/// The first turns of the hand-off in the middle, on the tracks "CUDA" and "graphics", from its start.
[[nodiscard]] std::vector<TraceSlice> turns_of_a_frame(const Timeline& timeline);

/// The first few hand-offs, on the tracks "CPU", "CUDA" and "graphics".
[[nodiscard]] std::vector<TraceSlice> trace_of(const Timeline& timeline);

}  // namespace interopbench::harness
