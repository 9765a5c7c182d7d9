#include "watch/analysis/frames.hpp"

#include <cmath>
#include <utility>

namespace interopbench::harness::watch {
namespace {

using tracer::Copy;

constexpr std::size_t max_shared = 1 << 16;
constexpr std::size_t max_work_in_turn = 1 << 14;
constexpr std::size_t max_slices = 3000;
/// 256 x 256 pixels of three bytes.
constexpr std::uint64_t smallest_frame_bytes = 196'608;
/// Two timestamps with nothing between them are closer.
constexpr double least_drawing_us = 4;

}  // namespace

void Frames::add(Sum sum, double amount) {
  for (Tally* tally : {&by_presents_, &by_hand_offs_, &by_host_copies_}) tally->add(sum, amount);
}

void Frames::add_slice(const char* track, const char* name, double begin, double end) {
  if (slices_.size() == max_slices) slices_.pop_front();
  slices_.push_back({track, name, begin, std::max(end - begin, 0.0)});
}

void Frames::on(const Activity& work) {
  const double us = work.end - work.begin;
  const auto bytes = static_cast<double>(work.bytes);
  // Work on several streams at once counts once.
  add(Sum::cuda_work_us, std::clamp(work.end - work_end_, 0.0, us));
  work_end_ = std::max(work_end_, work.end);
  if ((work.copy == Copy::to_host || work.copy == Copy::from_host) && work.bytes >= smallest_frame_bytes) {
    if (host_copies_.starts_frame(2 * work.bytes + (work.copy == Copy::to_host ? 1 : 0)))
      by_host_copies_.end_frames(work.begin);
    add(Sum::host_copy_us, us);
    add(Sum::host_copy_bytes, bytes);
    add(Sum::to_host_bytes, work.copy == Copy::to_host ? bytes : 0);
    add_slice("CUDA's host copies", work.copy == Copy::to_host ? "to the host" : "from the host", work.begin,
              work.end);
  }
  if (!turn_) return;
  if ((work.copy == Copy::to_array || work.copy == Copy::from_array) && turn_->releases == 0) {
    add(Sum::array_copy_us, us);
    add(Sum::array_copy_bytes, bytes);
    add(Sum::from_array_bytes, work.copy == Copy::from_array ? bytes : 0);
  }
  std::vector<Activity>& works = turn_->releases == 0 ? turn_->inside : turn_->after;
  if (turn_->inside.size() + turn_->after.size() < max_work_in_turn) {
    works.push_back(work);
  } else {
    turn_->is_mixed = true;
  }
}

void Frames::on(const Call& call) {
  const Event& event = call.event;
  switch (event.kind) {
    case Kind::registered:
    case Kind::described:
    case Kind::unregistered: return note_registration(event);
    case Kind::acquired: return acquire(call);
    case Kind::released: return release(call);
    case Kind::launched:
      has_launched_ = true;
      if (turn_ && turn_->releases == 0 && !turn_->first_launch) turn_->first_launch = micros(event.begin);
      return;
    case Kind::graphics_seen:
    case Kind::presented:
    case Kind::submitted: return note_graphics(call);
    default: return;
  }
}

void Frames::note_registration(const Event& event) {
  add(Sum::register_us, micros(event.end - event.begin));
  shapes_changed_ = true;
  if (event.kind == Kind::unregistered) {
    shared_.erase(event.key);
    return add_slice("CPU", "unregister", micros(event.begin), micros(event.end));
  }
  add_slice("CPU", event.api == Api::gl ? "register" : "import", micros(event.begin), micros(event.end));
  if (sharing_api_ == Api::none) sharing_api_ = event.api;
  if (event.kind == Kind::registered) add(Sum::registrations, 1);
  if (shared_.size() < max_shared) shared_[event.key] = {event.shape, event.stamp};
}

/// Not at the end, when the program has unregistered them all.
void Frames::note_shapes() {
  if (!std::exchange(shapes_changed_, false) || shared_.empty()) return;
  shapes_.clear();
  for (const auto& [handle, shared] : shared_) {
    if (shared.shape.object != tracer::Object::semaphore) ++shapes_[shared.shape];
  }
}

void Frames::begin_turn(const Event& event, std::uint64_t key) {
  CudaTurn next{.api = event.api,
                .key = key,
                .context = event.context,
                .called = micros(event.begin),
                .last_present = std::exchange(last_present_, {}),
                .graphics_end = std::exchange(last_submit_end_, {})};
  if (turn_) {
    turn_->flushes.push_back(next.called);
    // With no wait before it, this turn is all the work since the last signal.
    if (event.kind == Kind::released) {
      next.inside = std::exchange(turn_->after, {});
      next.first_launch = turn_->released;
    }
    end_turn(*turn_);
    next.last_graphics_begin = turn_->graphics_begin;
    next.before = std::move(turn_->after);
  }
  if (hand_offs_.starts_frame(key)) {
    // Where the CPU runs ahead, its calls say nothing of the frames' pace.
    by_hand_offs_.end_frames(std::max(next.called, turn_end_), frames_in_period());
    period_spans_.clear();
  }
  turn_ = std::move(next);
  uses_semaphores_ = event.api == Api::vulkan;
  // OpenGL can draw with memory that Vulkan only allocated.
  sharing_api_ = event.context != 0 ? Api::gl : event.api;
  note_shapes();
}

/// A sequence of surfaces that repeats is one frame, unless the same drawing follows each hand-off in it. Then
/// it is a ring, and each hand-off is a frame.
std::uint32_t Frames::frames_in_period() const {
  constexpr std::size_t longest_ring = 8;
  if (period_spans_.empty() || period_spans_.size() > longest_ring) return 1;
  const auto [least, most] = std::minmax_element(period_spans_.begin(), period_spans_.end());
  return *least > least_drawing_us && *most < 2 * *least ? static_cast<std::uint32_t>(period_spans_.size())
                                                         : 1;
}

void Frames::acquire(const Call& call) {
  const Event& event = call.event;
  // A handle that is made anew for each frame says nothing, but its GL object's name does.
  std::uint64_t key = 0;
  if (const auto shared = shared_.find(event.key); shared != shared_.end()) {
    const bool is_known = std::exchange(shared->second.was_acquired, true);
    key = event.api == Api::gl ? shared->second.name : (is_known ? event.key : 0);
  }
  const bool goes_on = turn_ && turn_->releases == 0 && (event.api == Api::gl || !has_launched_);
  if (!goes_on) begin_turn(event, key);
  CudaTurn& turn = turn_.value();
  if (!goes_on && event.api == Api::gl) turn.graphics_end = call.stamp;
  turn.is_mixed = turn.is_mixed || turn.context != event.context;
  ++turn.acquires;
  turn.surfaces += event.api == Api::gl ? event.count : 0;
  has_launched_ = false;
  add(Sum::map_us, micros(event.end - event.begin));
  add_slice("CPU", event.api == Api::gl ? "map" : "wait", micros(event.begin), micros(event.end));
}

void Frames::release(const Call& call) {
  const Event& event = call.event;
  if (!turn_ ||
      (event.api == Api::vulkan && turn_->releases >= std::max(turn_->acquires, 1U) && has_launched_))
    begin_turn(event, event.key);
  CudaTurn& turn = turn_.value();
  turn.inside.insert(turn.inside.end(), turn.after.begin(), turn.after.end());
  turn.after.clear();
  ++turn.releases;
  turn.released = micros(event.end);
  turn.flushes = {turn.released};
  turn.is_awaited = false;
  turn.graphics_begin = call.stamp;
  has_launched_ = false;
  add(Sum::unmap_us, micros(event.end - event.begin));
  add_slice("CPU", event.api == Api::gl ? "unmap" : "signal", micros(event.begin), micros(event.end));
}

void Frames::note_graphics(const Call& call) {
  const Event& event = call.event;
  drawing_api_ = event.api;
  if (event.kind == Kind::graphics_seen) return;
  const bool follows_release = turn_ && turn_->releases > 0;
  // A submit that waits for no semaphore, such as an upload, does not wait for CUDA either.
  const bool is_first_wait = follows_release && event.count > 0 && !std::exchange(turn_->is_awaited, true);
  const bool is_first_flush = is_first_wait || (follows_release && turn_->flushes.size() == 1);
  if (is_first_flush) turn_->flushes.push_back(micros(event.begin));
  if (event.kind == Kind::presented) {
    last_present_ = call.stamp;
    by_presents_.end_frames(micros(event.begin));
    note_shapes();
    return add_slice("CPU", "present", micros(event.begin), micros(event.end));
  }
  if (turn_ && turn_->api == Api::gl) return;
  if (is_first_flush) turn_->graphics_begin = call.stamp;
  last_submit_end_ = call.end_stamp;
  if (call.stamp && call.end_stamp) add(Sum::drawing_us, std::max(call.end_stamp->us - call.stamp->us, 0.0));
}

void Frames::end_turn(const CudaTurn& turn) {
  const TurnTimes times = time_turn(turn);
  const auto add_known = [this](Sum sum, Sum known, std::optional<double> us) {
    add(sum, us.value_or(0));
    add(known, us ? 1 : 0);
  };
  const auto count_if = [this](Sum sum, bool holds) { add(sum, holds ? 1 : 0); };
  add(Sum::turns, 1);
  // Semaphores come in any number for one hand-off, whereas each map call can cost one.
  add(Sum::hand_offs, turn.api == Api::gl ? std::max(turn.acquires, 1U) : 1);
  add(Sum::surfaces, turn.surfaces);
  add(Sum::stall_us, times.stall);
  add(Sum::stall_in_kernels_us, times.stall_in_kernels);
  add(Sum::outside_work_us, times.work_before);
  if (times.cuda) turn_end_ = times.cuda->second;
  add_known(Sum::cuda_span_us, Sum::with_cuda_span,
            times.cuda ? std::optional(times.cuda->second - times.cuda->first) : std::nullopt);
  add_known(Sum::graphics_span_us, Sum::with_graphics_span, times.graphics_span);
  add_known(Sum::gaps_us, Sum::with_gaps, times.gaps);
  add_known(Sum::to_cuda_us, Sum::with_each_gap, times.to_cuda);
  count_if(Sum::overlapping, times.overlaps);
  count_if(Sum::after_no_drawing, times.graphics_span.value_or(least_drawing_us) < least_drawing_us);
  count_if(Sum::on_last_surface, std::exchange(last_key_, turn.key) == turn.key);
  count_if(Sum::in_other_context,
           turn.is_mixed || std::exchange(last_context_, turn.context) != turn.context);
  if (turn.api == Api::gl) {
    add(Sum::drawing_us, times.drawing);
    count_if(Sum::with_bound_drawing, times.drawing_is_bound);
  }
  period_spans_.push_back(times.graphics_span.value_or(0));
  if (turn.last_graphics_begin && turn.graphics_end && std::isfinite(turn.graphics_end->doubt_us))
    add_slice("graphics", "turn", turn.last_graphics_begin->us, turn.graphics_end->us);
  if (times.cuda) add_slice("CUDA", "turn", times.cuda->first, times.cuda->second);
}

Frames::Cut Frames::cut() const {
  // A program may present a splash screen, and then work with no window.
  const auto covers = [this](const Tally& other, Sum sum) {
    return 2 * by_presents_.steady_total()[sum] >= other.steady_total()[sum];
  };
  const bool hands_off = by_hand_offs_.steady_frames() > 0;
  if (by_presents_.steady_frames() > 0 &&
      (hands_off ? covers(by_hand_offs_, Sum::turns) : covers(by_host_copies_, Sum::host_copy_bytes)))
    return {"presents", by_presents_};
  if (!hands_off && drawing_api_ != Api::none) return {"host copies", by_host_copies_};
  return {"hand-offs", by_hand_offs_};
}

std::vector<TraceSlice> Frames::trace() const {
  std::vector<TraceSlice> slices(slices_.begin(), slices_.end());
  std::stable_sort(slices.begin(), slices.end(),
                   [](const auto& a, const auto& b) { return a.begin_us < b.begin_us; });
  const double origin = slices.empty() ? 0 : slices.front().begin_us;
  for (TraceSlice& slice : slices) slice.begin_us -= origin;
  return slices;
}

}  // namespace interopbench::harness::watch
