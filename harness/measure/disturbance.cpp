#include "measure/disturbance.hpp"

#include <algorithm>

namespace interopbench::harness {

bool shows_time_slices(std::span<const double> round_trips_us) {
  // A launch and its wait take tens of microseconds, and Windows' scheduler adds to that. Even beside a job
  // of short kernels they take two context switches more.
  static const double slow_us = platform::is_windows || platform::describe_host().wsl ? 700 : 250;
  // The first one pays for the switch from graphics.
  return std::count_if(round_trips_us.begin() + 1, round_trips_us.end(),
                       [](double us) { return us > slow_us; }) >= 3;
}

bool gpu_is_contended(CaseContext& context) {
  if (context.graphics.device().compute().kind() == ComputeKind::cpu) return false;
  context.frame.finish();
  std::array<double, 10> round_trips_us{};
  for (double& us : round_trips_us) {
    const Clock::time_point start = Clock::now();
    context.kernels.round_trip();
    us = microseconds_since(start);
  }
  return shows_time_slices(round_trips_us);
}

bool cores_were_busy(const platform::CpuTimes& before, const platform::CpuTimes& after, double seconds,
                     double own_helpers) {
  const double others =
      (after.all_processes - before.all_processes - (after.own_process - before.own_process)) / seconds;
  // A large shared host always has other work, which does no harm while a dozen cores are idle.
  return after.cores > 0 && others - own_helpers > std::max({0.3 * after.cores, after.cores - 12.0, 0.4});
}

bool CpuMonitor::was_busy(double own_helpers) {
  const double seconds = microseconds_since(read_at_) / 1e6;
  if (seconds < 0.1) return was_busy_;
  const platform::CpuTimes now = platform::read_cpu_times();
  was_busy_ = cores_were_busy(times_, now, seconds, own_helpers);
  times_ = now;
  read_at_ = Clock::now();
  return was_busy_;
}

}  // namespace interopbench::harness
