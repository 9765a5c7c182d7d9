#pragma once

#include <span>
#include <utility>

#include "measure/case_context.hpp"
#include "support/platform.hpp"

/// Whether other programs' work may have lengthened a round.
namespace interopbench::harness {

/// From the microseconds that tiny kernels took, one after another. Each waits for a time slice of a program
/// that keeps the GPU busy, while a desktop's short draws delay one at most.
[[nodiscard]] bool shows_time_slices(std::span<const double> round_trips_us);

/// Waits for both sides, then tries.
[[nodiscard]] bool gpu_is_contended(CaseContext& context);

/// `own_helpers` are the cores that other processes may spend on this one's behalf, as a display server does.
[[nodiscard]] bool cores_were_busy(const platform::CpuTimes& before, const platform::CpuTimes& after,
                                   double seconds, double own_helpers);

class CpuMonitor {
 public:
  /// Since the last call. The system counts in ticks of 10 ms, so after a shorter time the last answer
  /// stands.
  [[nodiscard]] bool was_busy(double own_helpers);
  /// Since the last call, by a container's quota or a stop signal.
  [[nodiscard]] bool was_throttled() {
    const std::uint64_t before = std::exchange(throttlings_, platform::count_throttlings());
    return throttlings_ != before;
  }

 private:
  platform::CpuTimes times_ = platform::read_cpu_times();
  Clock::time_point read_at_ = Clock::now();
  bool was_busy_ = false;
  std::uint64_t throttlings_ = platform::count_throttlings();
};

}  // namespace interopbench::harness
