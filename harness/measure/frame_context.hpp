#pragma once

#include <chrono>
#include <optional>

#include "graphics/graphics.hpp"
#include "measure/nvtx.hpp"
#include "measure/outcome.hpp"
#include "measure/workload_kernels.hpp"

namespace interopbench::harness {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

/// The points of a side's turn, in their order. The work lies between the middle two.
enum class Moment : std::uint8_t { before_acquire, acquired, before_release, released };

class TurnObserver {
 public:
  virtual ~TurnObserver() = default;
  virtual void at(Side side, Moment moment) = 0;
  /// The turn that has just ended had no work, and only made the GPU switch to CUDA in idle time.
  virtual void was_ahead() {}
};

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
  ~FrameContext() { finish_quietly(); }

  [[nodiscard]] CallTimes& call_times() noexcept { return call_times_; }
  [[nodiscard]] bool is_baseline() const noexcept { return alone_.has_value(); }
  /// The turns so far.
  [[nodiscard]] std::uint64_t turns() const noexcept { return turns_; }
  /// Null ends it.
  void observe(TurnObserver* observer) noexcept { observer_ = observer; }
  /// Makes the CPU wait for CUDA before each release.
  void wait_on_cpu(bool waits) noexcept { waits_on_cpu_ = waits; }

  /// Makes the next that many of CUDA's turns that write end with a slow write.
  void write_slowly(std::uint32_t turns) noexcept { slow_turns_ = turns; }

  /// CUDA's turn: calls `body(lease)`.
  template <class Body>
  void with_cuda(Surfaces surfaces, Body&& body) {
    if (alone_ == Side::graphics) return;
    const NvtxRange range("CUDA's turn");
    tell(Side::cuda, Moment::before_acquire);
    Lease lease = acquire(graphics_.device(), surfaces);
    tell(Side::cuda, Moment::acquired);
    body(alone_ ? *held_lease_ : lease);
    if (slow_turns_ > 0) end_slowly(lease, surfaces);
    tell(Side::cuda, Moment::before_release);
    end_cuda(lease, surfaces);
    tell(Side::cuda, Moment::released);
  }

  /// For a replay, whose leases span several steps: CUDA's work, which acquires and flushes nothing.
  template <class Body>
  void with_kernels(Body&& body) {
    if (alone_ == Side::graphics) return;
    kernels_.barrier();
    last_turn_ = Side::cuda;
    for (const Moment moment : {Moment::before_acquire, Moment::acquired}) tell(Side::cuda, moment);
    body();
    for (const Moment moment : {Moment::before_release, Moment::released}) tell(Side::cuda, moment);
  }
  /// Such a lease. In a baseline it is empty, and `view` gives the baseline's.
  [[nodiscard]] Lease acquire(Device& device, Surfaces surfaces);
  [[nodiscard]] View view(const Lease& lease, SharedSurface& surface, Part part) const {
    return (alone_ ? *held_lease_ : lease).view(surface, part);
  }
  void release(Lease& lease, Surfaces surfaces);

  /// Graphics' turn.
  template <class Body>
  void with_graphics(Surfaces surfaces, Work work, Body&& body) {
    with_graphics(graphics_.device(), surfaces, work, body);
  }
  template <class Body>
  void with_graphics(Device& device, Surfaces surfaces, Work work, Body&& body) {
    if (alone_ == Side::cuda) return;
    const NvtxRange range("graphics' turn");
    tell(Side::graphics, Moment::before_acquire);
    queue_ = Queue::recorded;
    last_turn_ = Side::graphics;
    Use use = alone_ ? Use{} : device.use(surfaces, work);
    tell(Side::graphics, Moment::acquired);
    body();
    tell(Side::graphics, Moment::before_release);
    use.end();
    tell(Side::graphics, Moment::released);
  }

  /// Between two frames.
  void acquire_ahead(Surfaces surfaces);

  /// Flushes, if there is anything to flush.
  void flush();
  /// Returns when both sides are idle.
  void finish();
  /// For destructors: after an error, work may still be queued on what is about to be destroyed.
  void finish_quietly() noexcept;
  void wait_for(Side side);
  /// Returns when the side that had the last turn is done with it; graphics may then still need `finish`.
  void wait_for_consumer();

 private:
  friend class BaselineScope;

  /// How far the newest work in the graphics queue has come.
  enum class Queue : std::uint8_t { finished, submitted, recorded };

  void tell(Side side, Moment moment) {
    if (moment == Moment::released) ++turns_;
    if (observer_ != nullptr) observer_->at(side, moment);
  }
  void end_slowly(const Lease& lease, Surfaces surfaces);
  void end_cuda(Lease& lease, Surfaces surfaces);

  Graphics& graphics_;
  WorkloadKernels& kernels_;
  const bool shares_queue_;
  Queue queue_ = Queue::finished;
  Side last_turn_ = Side::graphics;
  CallTimes call_times_;
  std::uint64_t turns_ = 0;
  TurnObserver* observer_ = nullptr;
  bool waits_on_cpu_ = false;
  std::uint32_t slow_turns_ = 0;
  std::optional<Side> alone_;  ///< This and the next are set for as long as a BaselineScope lives.
  const Lease* held_lease_ = nullptr;
};

}  // namespace interopbench::harness
