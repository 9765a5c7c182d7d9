#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/stopwatch.hpp"
#include "workers/schedule.hpp"

namespace interopbench::harness {

/// "42%, 1:05 left", from the mean time of a step so far.
[[nodiscard]] std::string progress_text(std::size_t done, std::size_t left, double seconds);

/// A bar on a terminal, which the destructor erases; elsewhere a plain line now and then.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// It must not outlive this.
  [[nodiscard]] Listener listener(std::function<void()> changed = [] {});

 private:
  void show(std::size_t done, std::size_t left, std::string_view stage, std::string_view step);

  bool on_terminal_;
  Stopwatch since_start_;
  Stopwatch since_shown_;
  std::string stage_;
  std::size_t drawn_ = 0;
};

}  // namespace interopbench::harness
