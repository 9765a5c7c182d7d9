#pragma once

#include <chrono>
#include <cmath>
#include <thread>

#include "measure/frame_context.hpp"

namespace interopbench::harness {

/// Says when hand-offs are due: at fixed slots, of which those that have passed are skipped.
class Pacer {
 public:
  Pacer(double period_us, Clock::time_point start) : period_(period_us), start_(start) {}

  /// The first slot after `now`.
  [[nodiscard]] Clock::time_point next_after(Clock::time_point now) const {
    return start_ +
           std::chrono::duration_cast<Clock::duration>(period_ * (std::floor((now - start_) / period_) + 1));
  }

  /// Returns at the next slot, and says when that was.
  [[nodiscard]] Clock::time_point wait() const {
    const Clock::time_point due = next_after(Clock::now());
    // A sleep can end a whole tick of the system's timer late.
    std::this_thread::sleep_until(due - std::chrono::milliseconds(20));
    while (Clock::now() < due) {
    }
    return due;
  }

 private:
  std::chrono::duration<double, std::micro> period_;
  Clock::time_point start_;
};

}  // namespace interopbench::harness
