#include "watch/analysis/frame.hpp"

#include <map>

namespace interopbench::harness::watch {
namespace {

void add_activity(Frame& frame, const Activity& activity, const Call& call) {
  frame.has_graphics_times = frame.has_graphics_times || !activity.is_cudas();
  frame.sees_graphics_half = frame.sees_graphics_half || activity.kind == Activity::Kind::host_transfer;
  if (activity.kind != Activity::Kind::array_copy && activity.kind != Activity::Kind::host_copy) return;
  const tracer::Worked& copy = call.work.front().what;
  (activity.kind == Activity::Kind::array_copy ? frame.array_copy_bytes : frame.host_copy_bytes) +=
      copy.bytes;
  frame.has_pageable_copy = frame.has_pageable_copy || copy.is_pageable;
  frame.reads_from_graphics =
      frame.reads_from_graphics || copy.job == Job::from_array || copy.job == Job::from_host;
}

/// Follows the turns through a frame's calls and the drawing before each.
class Turns {
 public:
  explicit Turns(Frame& frame) : frame_(frame) {}

  void note_drawing() {
    has_drawn_ = true;
    unacquired_work_us_ = 0;
  }

  void note(const Call& call) {
    if (const auto* acquire = call.as<tracer::Acquired>()) {
      frame_.uses_semaphores = !acquire->is_map;
      if (acquire->is_map || !is_open_) ++frame_.outline.hand_offs;
      if (!std::exchange(is_open_, true)) begin_turn();
    } else if (const auto* release = call.as<tracer::Released>()) {
      // A program may signal and never wait.
      if (!release->is_map && !is_open_ && frame_.outline.hand_offs == 0) has_lone_signal_ = true;
      is_open_ = false;
      has_drawn_ = false;
      unacquired_work_us_ = 0;
    } else if (!is_open_) {
      for (const CudaWork& work : call.work) unacquired_work_us_ += work.ran.length();
    }
  }

  void finish() {
    if (!has_lone_signal_ || frame_.outline.hand_offs > 0) return;
    frame_.outline.hand_offs = frame_.outline.turns = 1;
    frame_.uses_semaphores = true;
  }

 private:
  void begin_turn() {
    if (frame_.outline.turns++ > 0 && !has_drawn_) ++frame_.turns_after_no_drawing;
    frame_.work_before_acquire_us += std::exchange(unacquired_work_us_, 0);
  }

  Frame& frame_;
  bool is_open_ = false;
  bool has_drawn_ = false;
  bool has_lone_signal_ = false;
  double unacquired_work_us_ = 0;
};

void add_threads_call(Frame& frame, const Call& call, double last_end) {
  for (const Pause pause : {Pause{{last_end, call.time.begin}},
                            Pause{call.is<tracer::Presented>() ? call.time : TimeSpan{}, true}}) {
    if (pause.time.length() > frame.pause.time.length()) frame.pause = pause;
  }
  frame.slept_us += call.slept_us;
  if (call.is<tracer::Waited, tracer::Copied, tracer::Transferred>()) frame.blocked_us += call.time.length();
}

}  // namespace

SharedObjects surfaces_in(Calls calls) {
  std::map<std::uint64_t, SharedObjects::value_type> distinct;
  for (const Call& call : calls) {
    for (const auto& surface : call.surfaces) {
      if (call.is<tracer::Acquired>() || call.touches_unmapped) distinct[surface->identity] = surface;
    }
  }
  SharedObjects surfaces;
  for (const auto& [identity, surface] : distinct) surfaces.push_back(surface);
  const auto last = std::find_if(calls.rbegin(), calls.rend(),
                                 [](const Call& call) { return call.inventory && !call.inventory->empty(); });
  return surfaces.empty() && last != calls.rend() ? *last->inventory : surfaces;
}

Frame frame_of(Calls all_calls, std::size_t first, std::size_t last, FrameActivities activities,
               std::uint32_t thread) {
  /// Shorter drawing is a barrier or a clear.
  constexpr double least_real_drawing_us = 8;
  const Calls calls = all_calls.subspan(first, last - first);
  Frame frame;
  Turns turns(frame);
  const Calls earlier = all_calls.first(first);
  const auto before = std::find_if(earlier.rbegin(), earlier.rend(),
                                   [thread](const Call& call) { return call.thread == thread; });
  double last_end = before == earlier.rend() ? calls.front().time.begin : before->time.end;
  auto activity = activities.begin();
  for (std::size_t i = first; i < last; ++i) {
    const Call& call = all_calls[i];
    for (; activity != activities.end() && (*activity)->call == i; ++activity) {
      add_activity(frame, **activity, call);
      if ((*activity)->kind == Activity::Kind::drawing &&
          ((*activity)->ran.length() > least_real_drawing_us || call.is<tracer::Submitted>()))
        turns.note_drawing();
    }
    turns.note(call);
    if (call.thread == thread) add_threads_call(frame, call, std::exchange(last_end, call.time.end));
    if (call.is<tracer::Acquired>()) frame.map_us += call.time.length();
    if (call.is<tracer::Released>()) frame.unmap_us += call.time.length();
    if (call.is<tracer::Shared, tracer::Unshared>()) frame.register_us += call.time.length();
    if (call.is<tracer::Shared>()) ++frame.outline.registrations;
    if (call.is<tracer::Launched, tracer::Copied>()) frame.outline.has_cuda_work = true;
    if (call.touches_unmapped) ++frame.unmapped_copies;
    frame.handles = call.handles;
    frame.is_timed = frame.is_timed && !call.lacks_times;
  }
  turns.finish();
  frame.outline.goes_through_host = frame.host_copy_bytes > 0;
  if (frame.outline.hand_offs + frame.unmapped_copies > 0)
    frame.outline.surfaces = static_cast<std::uint32_t>(surfaces_in(calls).size());
  return frame;
}

}  // namespace interopbench::harness::watch
