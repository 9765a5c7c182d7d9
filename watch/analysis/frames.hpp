#pragma once

#include <list>
#include <set>

#include "measure/outcome.hpp"
#include "watch/analysis/phases.hpp"
#include "watch/analysis/repetition.hpp"

namespace interopbench::harness::watch {

/// Up to the end of the third frame, or with fewer frames the whole run.
struct StartUpFacts {
  double end_us = 0;
  std::uint64_t registrations = 0;
  double register_us = 0;
};

/// Cuts one process' calls into frames, and sorts those into phases.
class Frames {
 public:
  /// As a History's reader.
  std::size_t read(Calls calls, bool are_last);

  /// Those of at least a few frames, from the one that took most time on.
  [[nodiscard]] std::vector<const Phase*> phases() const;
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] const StartUpFacts& start_up() const { return start_up_; }
  /// The last frames, on the tracks "CPU", "CUDA" and "graphics".
  [[nodiscard]] const std::vector<TraceSlice>& trace() const { return trace_; }

 private:
  [[nodiscard]] std::vector<Range> cut(Calls calls, std::uint32_t thread, bool are_last);
  void add_frames(Calls calls, const std::vector<Range>& ranges, std::uint32_t thread);
  Phase& add(const Frame& frame, Calls calls);
  void note_start_up(Calls calls);

  std::list<Phase> phases_;
  std::uint64_t count_ = 0;
  std::set<std::uint64_t> main_windows_;
  StartUpFacts start_up_;
  std::vector<TraceSlice> trace_;
};

}  // namespace interopbench::harness::watch
