#pragma once

#include <chrono>
#include <optional>

#include "graphics/graphics.hpp"
#include "measure/workload_kernels.hpp"

namespace interopbench::harness {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

enum class Side : std::uint8_t { cuda, graphics };

/// Host time spent inside the calls that the result reports apart.
struct CallTimes {
  double map_us = 0;
  double unmap_us = 0;
  double register_us = 0;
};

/// Opens and closes the two sides' scopes and decides when to flush, so that every workload on every API
/// keeps the same rules.
class FrameContext {
 public:
  FrameContext(Graphics& graphics, WorkloadKernels& kernels);
  FrameContext(const FrameContext&) = delete;
  FrameContext& operator=(const FrameContext&) = delete;
  ~FrameContext();

  [[nodiscard]] CallTimes& call_times() noexcept { return call_times_; }

  /// CUDA's turn: calls `body(lease)`.
  template <class Body>
  void with_cuda(Surfaces surfaces, Body&& body) {
    if (alone_ == Side::graphics) return;
    Lease lease = begin_cuda(surfaces);
    body(alone_ ? *held_lease_ : lease);
    end_cuda(lease);
  }

  /// Graphics' turn.
  template <class Body>
  void with_graphics(Surfaces surfaces, Work work, Body&& body) {
    if (alone_ == Side::cuda) return;
    queue_ = Queue::recorded;
    last_turn_ = Side::graphics;
    Use use = alone_ ? Use{} : graphics_.device().use(surfaces, work);
    body();
    use.end();
  }

  /// Flushes, if there is anything to flush.
  void flush();
  /// Returns when both sides are idle.
  void finish();
  /// Returns when the side that had the last turn is done with it; graphics may then still need `finish`.
  void wait_for_consumer();

 private:
  friend class BaselineScope;

  /// How far the newest work in the graphics queue has come.
  enum class Queue : std::uint8_t { finished, submitted, recorded };

  Lease begin_cuda(Surfaces surfaces);
  void end_cuda(Lease& lease);

  Graphics& graphics_;
  WorkloadKernels& kernels_;
  const bool shares_queue_;
  Queue queue_ = Queue::finished;
  Side last_turn_ = Side::graphics;
  CallTimes call_times_;
  std::optional<Side> alone_;  ///< This and the next are set for as long as a BaselineScope lives.
  const Lease* held_lease_ = nullptr;
};

}  // namespace interopbench::harness
