#include "watch/analysis/steps.hpp"

#include <cmath>
#include <set>

#include "watch/analysis/frame_surfaces.hpp"

namespace interopbench::harness::watch {
namespace {

using Kind = Activity::Kind;

/// A call that takes longer is waiting for something.
constexpr double longest_call_us = 50;
/// The CPU sees the end of the GPU's work within this.
constexpr double wake_us = 20;

class Writer {
 public:
  Writer(Calls calls, std::size_t first, std::size_t last, FrameActivities activities,
         const Timeline& timeline)
      : timeline_(timeline), surfaces_(calls, first, last, activities), now_(calls[first - 1].time.end) {}

  void add(const Call& call, std::size_t index, FrameActivities own,
           const std::array<double, 2>& busy_until) {
    add_drawing(call, own);
    pass_time(call.time.begin);
    const SurfaceList trip = surfaces_.trip_in(index);
    if (!trip.empty()) {
      add_host_copy(call, trip, own);
    } else if (call.is<tracer::Launched, tracer::Copied>()) {
      add_cuda_work(call, own);
    } else if (call.is<tracer::Acquired, tracer::Released>()) {
      add_hand_off(call);
    } else if (call.is<tracer::Shared, tracer::Unshared>()) {
      add_registering(call, busy_until[0]);
    } else {
      add_other(call, busy_until);
    }
    now_ = std::max(now_, call.time.end);
  }

  /// Where drawing and kernels took slices of each other's time, only the timeline knows what each had.
  [[nodiscard]] UserFrame finish(const Spending& spent) {
    if (const auto step = std::find_if(frame_.steps.begin(), frame_.steps.end(),
                                       [](const Step& it) { return it.is(Action::reregister); });
        step != frame_.steps.end())
      step->ms += unregistering_us_;
    scale(Action::cuda, spent.of(Spent::kernels, Spent::other_cuda, Spent::array_copies) - copies_us_);
    scale(Action::draw, spent.of(Spent::drawing, Spent::bound_drawing));
    for (Step& step : frame_.steps) {
      step.ms = std::round(step.ms) / 1000;
      step.launch_ms = std::round(step.launch_ms) / 1000;
    }
    frame_.surfaces = surfaces_.all();
    return frame_;
  }

 private:
  void add_step(Step step) { frame_.steps.push_back(std::move(step)); }
  [[nodiscard]] Step* last_step(Action action, std::size_t back = 1) {
    return frame_.steps.size() >= back && frame_.steps[frame_.steps.size() - back].is(action)
               ? &frame_.steps[frame_.steps.size() - back]
               : nullptr;
  }

  void add_cpu(double us) {
    if (us <= 0) return;
    if (last_step(Action::cpu) == nullptr) add_step({Action::cpu});
    frame_.steps.back().ms += us;
  }

  void pass_time(double until) {
    add_cpu(until - now_);
    now_ = std::max(now_, until);
  }

  /// What is left of a call when its wait for the GPU is taken out.
  [[nodiscard]] double own_us(const Call& call) const {
    const double idle_us = timeline_.within(call.time).of(Spent::in_hand_off, Spent::in_registering,
                                                          Spent::in_present, Spent::in_wait, Spent::own);
    return std::max(idle_us, std::min(call.time.length(), longest_call_us));
  }

  void scale(Action action, double total_us) {
    const double factor = std::max(total_us, 0.0) / std::max(frame_.total_ms(action), 1.0);
    for (Step& step : frame_.steps) step.ms *= step.is(action) ? factor : 1;
  }

  void add_drawing(const Call& call, FrameActivities own) {
    for (const Activity* activity : own) {
      const bool takes_back = has_released_ && call.flushes() && !call.is<tracer::Acquired>();
      if (activity->kind != Kind::drawing || (activity->ran.length() < least_drawing_us && !takes_back))
        continue;
      const bool was_flushed_early = activity->ran.begin < call.time.begin - longest_call_us;
      pass_time(was_flushed_early ? activity->ran.begin : call.time.begin);
      add_step({Action::draw, activity->ran.length()});
      if (was_flushed_early) add_step({Action::flush});
      has_released_ = false;
    }
  }

  void add_host_copy(const Call& call, const SurfaceList& trip, FrameActivities own) {
    const auto* transfer = call.as<tracer::Transferred>();
    const bool is_readback =
        transfer != nullptr ? transfer->is_readback : call.work.front().what.job == Job::to_host;
    // A readback first waits for the work before it.
    const double begin =
        is_readback && !own.empty() ? std::max(own.back()->ran.begin, call.time.begin) : call.time.begin;
    const double us = std::max(call.time.end - begin, 0.0);
    if (!surfaces_.sees_both_halves(trip.front()) && !is_readback) add_step({Action::readback, 0, trip});
    add_step({is_readback ? Action::readback : Action::upload, us, trip});
    if (!surfaces_.sees_both_halves(trip.front()) && is_readback) add_step({Action::upload, 0, trip});
  }

  void add_cuda_work(const Call& call, FrameActivities own) {
    double us = 0;
    for (const Activity* activity : own) us += activity->ran.length();
    for (const CudaWork& work : call.work)
      frame_.precompiled = frame_.precompiled || work.what.is_precompiled;
    const bool blocks = call.is<tracer::Copied>() && !own.empty() && call.time.length() > longest_call_us &&
                        call.time.end > own.front()->ran.begin - wake_us;
    const double cpu_us = blocks ? wake_us / 2 : own_us(call);
    if (const SurfaceList copied = surfaces_.copied_whole(call); !copied.empty()) {
      copies_us_ += us;
      add_step({Action::copy, 0, copied});
      add_cpu(cpu_us);
    } else {
      add_cpu(cpu_us);
      add_launch(us, !own.empty() && own.front()->ran.begin < own.front()->ready + wake_us);
    }
    if (blocks) add_step({Action::wait_for_cuda});
  }

  /// Launches are one step unless the CPU pauses between them, or the GPU had to wait for a long one.
  void add_launch(double us, bool was_awaited) {
    constexpr double longest_pause_us = 200;
    Step* earlier = last_step(Action::cuda, 2);
    const Step* pause = last_step(Action::cpu);
    if (earlier == nullptr || pause == nullptr || pause->ms > longest_pause_us ||
        (was_awaited && us > 2 * longest_call_us))
      return add_step({Action::cuda, us});
    earlier->ms += us;
    earlier->launch_ms += pause->ms;
    frame_.steps.pop_back();
  }

  void add_hand_off(const Call& call) {
    const bool acquires = call.is<tracer::Acquired>();
    const SurfaceList listed = surfaces_.handed_over(call);
    // Several semaphores may guard the same memory.
    const bool repeats = call.surfaces.empty() && std::exchange(last_semaphore_call_, acquires) == acquires;
    if (!repeats && !listed.empty()) add_step({acquires ? Action::acquire : Action::release, 0, listed});
    has_released_ = has_released_ || !acquires;
  }

  void add_registering(const Call& call, double cuda_busy_until) {
    const bool waits = cuda_busy_until > call.time.begin && cuda_busy_until < call.time.end;
    if (waits) add_step({Action::wait_for_cuda});
    const double us = call.time.end - (waits ? cuda_busy_until : call.time.begin);
    const SurfaceList listed = call.is<tracer::Shared>() ? surfaces_.registered(call) : SurfaceList{};
    listed.empty() ? static_cast<void>(unregistering_us_ += us) : add_step({Action::reregister, us, listed});
  }

  /// A wait for an earlier frame only holds the CPU back, which the GPU's pace does in a replay too.
  void add_other(const Call& call, const std::array<double, 2>& busy_until) {
    const auto* wait = call.as<tracer::Waited>();
    const bool is_cudas = wait != nullptr && wait->api == Api::none;
    const double until = busy_until.at(is_cudas ? 0 : 1);
    const bool has_blocked =
        call.time.length() > longest_call_us && until > call.time.begin + longest_call_us;
    const bool is_asked_to =
        (wait != nullptr && !wait->is_incidental) || (call.is<tracer::Transferred>() && call.flushes());
    const bool waits = until < call.time.end + wake_us &&
                       (is_asked_to || (has_blocked && (wait != nullptr || call.window() != 0)));
    if (call.window() != 0) add_step({Action::present});
    if (call.window() == 0 && call.flushes() && !waits) add_step({Action::flush});
    if (waits) add_step({is_cudas ? Action::wait_for_cuda : Action::wait_for_graphics});
    if (waits) return add_cpu(call.time.end - std::max(until, call.time.begin) - wake_us);
    add_cpu(own_us(call));
  }

  const Timeline& timeline_;
  FrameSurfaces surfaces_;
  UserFrame frame_;  ///< In microseconds until the end.
  double now_;
  double copies_us_ = 0;
  double unregistering_us_ = 0;
  bool has_released_ = false;
  std::optional<bool> last_semaphore_call_;  ///< Whether it was a wait.
};

std::string why_steps_cannot_hold(Calls calls, const Frame& frame) {
  std::set<std::uint32_t> streams;
  double work_us = 0;
  double overlapped_us = 0;
  const Call* longest = nullptr;
  for (const Call& call : calls) {
    for (const CudaWork& work : call.work) {
      streams.insert(work.what.stream);
      work_us += work.crosses_bus() ? 0 : work.ran.length();
    }
    if (longest != nullptr && longest->thread != call.thread)
      overlapped_us += std::max(
          std::min(longest->time.end, call.time.end) - std::max(longest->time.begin, call.time.begin), 0.0);
    if (longest == nullptr || call.time.end > longest->time.end) longest = &call;
  }
  const Spending& spent = frame.spent;
  const double least_us = std::max(100.0, 0.05 * frame.length_us);
  if (overlapped_us > least_us)
    return "Several threads call CUDA or graphics at the same time, which one list of steps cannot hold.";
  const double in_turn_us = spent.of(Spent::kernels, Spent::array_copies, Spent::other_cuda, Spent::stall);
  if (streams.size() > 1 &&
      (work_us - in_turn_us > least_us || spent.of(Spent::switch_within_drawing) > least_us))
    return fmt::format(
        "The work of {} CUDA streams overlaps itself or the drawing, which one list of steps cannot hold.",
        streams.size());
  return "";
}

}  // namespace

Recipe recipe_of(Calls calls, std::size_t first, std::size_t last, FrameActivities activities,
                 std::span<const std::array<double, 2>> busy_until, const Timeline& timeline,
                 const Frame& frame) {
  Writer writer(calls, first, last, activities, timeline);
  auto own = activities.begin();
  for (std::size_t i = first; i < last; ++i) {
    const auto later =
        std::find_if(own, activities.end(), [i](const Activity* activity) { return activity->call > i; });
    writer.add(calls[i], i, {std::exchange(own, later), later}, busy_until[i]);
  }
  return {writer.finish(frame.spent), why_steps_cannot_hold(calls.subspan(first, last - first), frame), frame,
          timeline.within(frame.pause.time).of(Spent::in_present, Spent::in_wait, Spent::own)};
}

}  // namespace interopbench::harness::watch
