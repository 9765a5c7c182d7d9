#include "watch/tracer/thread_calls.hpp"

#include <ctime>
#include <utility>

#include "watch/tracer/recorder.hpp"

namespace interopbench::tracer {
namespace {

/// Reading the thread's own clock is a system call, so it is kept for times in which the thread may have
/// slept.
constexpr std::int64_t long_time = 200'000;
constexpr std::int64_t between_polls = 20'000;

struct ThreadState {
  std::int64_t last_end = 0;
  std::int64_t off_core = 0;  ///< The steady clock less the thread's own, when they were last read.
  Span polls;
  Api polled = Api::none;
};
thread_local ThreadState state;

/// Since the last call.
std::int64_t time_off_core(std::int64_t at) {
  timespec own{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
  const std::int64_t off_core = at - (own.tv_sec * 1'000'000'000 + own.tv_nsec);
  const std::int64_t before = std::exchange(state.off_core, off_core);
  return before == 0 ? 0 : off_core - before;
}

void end_polls() {
  const Span polls = std::exchange(state.polls, {});
  if (polls.end == polls.begin) return;
  record(Waited{polls, state.polled, true});
  state.last_end = polls.end;
}

}  // namespace

std::int64_t begin_call() {
  end_polls();
  const std::int64_t begin = now();
  if (begin - state.last_end > long_time) record(Slept{time_off_core(begin)});
  return begin;
}

Span end_call(std::int64_t begin) {
  state.last_end = now();
  if (state.last_end - begin > long_time) time_off_core(state.last_end);
  return {begin, state.last_end};
}

bool note_poll(Api api) {
  if (is_in_traced_call) return true;
  const std::int64_t at = now();
  const bool goes_on = at - state.polls.end <= between_polls;
  if (!goes_on) {
    end_polls();
    state.polls.begin = at;
    state.polled = api;
  }
  state.polls.end = at;
  return goes_on;
}

}  // namespace interopbench::tracer
