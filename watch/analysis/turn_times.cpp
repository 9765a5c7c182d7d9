#include "watch/analysis/turn_times.hpp"

#include <set>

#include "measure/statistics.hpp"

namespace interopbench::harness::watch {
namespace {

/// The clocks' alignment must be this close for each gap to be given, and this close to be used at all.
constexpr double close_alignment_us = 10;
constexpr double rough_alignment_us = 100;
/// A hand-off takes less, so a call that comes this late is what the GPU was waiting for.
constexpr double late_call_us = 500;
constexpr double min_stall_us = 100;

using Stretch = std::pair<double, double>;

/// When any of CUDA's work ran, in order and without overlaps.
class Busy {
 public:
  explicit Busy(const CudaTurn& turn) {
    std::vector<Stretch> all;
    for (const auto* works : {&turn.before, &turn.inside, &turn.after}) {
      for (const Activity& work : *works) all.emplace_back(work.begin, work.end);
    }
    std::sort(all.begin(), all.end());
    for (const auto& [begin, end] : all) {
      if (stretches_.empty() || begin > stretches_.back().second) stretches_.emplace_back(begin, end);
      stretches_.back().second = std::max(stretches_.back().second, end);
    }
  }

  /// The time from `from` to `to` in which none ran. Shorter pauses than `least` do not count.
  [[nodiscard]] double idle(double from, double to, double least = 0) const {
    double sum = 0;
    const auto add = [&](double pause) { sum += pause > least ? pause : 0; };
    for (const auto& [begin, end] : stretches_) {
      add(std::min(begin, to) - from);
      from = std::max(from, end);
    }
    add(to - from);
    return sum;
  }

 private:
  std::vector<Stretch> stretches_;
};

std::optional<Stretch> span_of(const std::vector<Activity>& works,
                               const std::set<std::uint32_t>& without_streams = {}) {
  std::optional<Stretch> span;
  for (const Activity& work : works) {
    if (without_streams.contains(work.stream)) continue;
    span = span ? Stretch{std::min(span->first, work.begin), std::max(span->second, work.end)}
                : Stretch{work.begin, work.end};
  }
  return span;
}

/// A stall that falls inside a kernel shows only beside other launches of that kernel, which agree.
double prolonged_kernel(const CudaTurn& turn) {
  std::map<std::uint64_t, std::vector<double>> durations;
  for (const Activity& work : turn.inside) {
    if (work.key != 0) durations[work.key].push_back(work.end - work.begin);
  }
  double excess = 0;
  for (auto& [key, times] : durations) {
    if (times.size() < 4) continue;
    std::sort(times.begin(), times.end());
    const double usual = median(times);
    // A long turn is interrupted once in each time slice.
    const auto odd =
        std::find_if(times.begin(), times.end(), [usual](double us) { return us > usual + min_stall_us; });
    const bool rest_agree = *(odd - 1) - times.front() < 0.15 * usual + 10;
    if (!rest_agree || 4 * (times.end() - odd) > std::ssize(times) || times.back() > usual + 1000) continue;
    for (auto us = odd; us != times.end(); ++us) excess += *us - usual;
  }
  return excess;
}

/// It comes once CUDA has had the GPU for a time slice, and only while graphics is waiting for it.
void time_stall(const CudaTurn& turn, Stretch span, const Busy& busy, TurnTimes& times) {
  constexpr double shortest_turn_us = 1500;
  if (span.second - span.first < shortest_turn_us || turn.releases == 0 || turn.released > span.second)
    return;
  times.stall_in_kernels = prolonged_kernel(turn);
  times.stall = times.stall_in_kernels + busy.idle(std::max(span.first + shortest_turn_us / 2, turn.released),
                                                   span.second, min_stall_us);
}

double total_us(const std::vector<Activity>& works) {
  double sum = 0;
  for (const Activity& work : works) sum += work.end - work.begin;
  return sum;
}

/// False where the alignment is too loose, or puts the work outside the window that graphics left for it.
bool place_gaps(const CudaTurn& turn, Stamp end, Stamp begin, const Busy& busy, TurnTimes& times) {
  const double doubt = std::max(end.doubt_us, begin.doubt_us);
  if (doubt > rough_alignment_us) return false;
  // The hand-off did not order these streams, so their work is beside the turn.
  std::set<std::uint32_t> unordered;
  for (const Activity& work : turn.inside) {
    if (work.begin < end.us - doubt || work.end > begin.us + doubt) unordered.insert(work.stream);
  }
  const std::optional<Stretch> span = span_of(turn.inside, unordered);
  if (!span) return false;
  const auto gap = [&busy](double from, double to, const std::vector<double>& calls) {
    double start = from;
    for (const double call : calls) {
      if (call > from + late_call_us && call < to) start = std::max(start, call);
    }
    return busy.idle(start, to);
  };
  const double to_cuda = gap(end.us, span->first, {turn.first_launch.value_or(0)});
  times.cuda = span;
  times.gaps = to_cuda + gap(span->second, begin.us, turn.flushes);
  if (doubt <= close_alignment_us) times.to_cuda = to_cuda;
  return true;
}

/// What needs no alignment: graphics' window, less CUDA's span.
void sum_gaps(const CudaTurn& turn, Stamp end, Stamp begin, TurnTimes& times) {
  const double gaps = begin.us - end.us - (times.cuda ? times.cuda->second - times.cuda->first : 0);
  times.overlaps = gaps < 0;
  const double outside_us = total_us(turn.before) + total_us(turn.after);
  // More than hand-offs take is the GPU waiting for the CPU, and without a alignment that part is unknown.
  const bool has_waited = gaps > 2 * late_call_us * std::max(turn.acquires, 1U);
  if (!times.overlaps && !has_waited && outside_us < 20) times.gaps = gaps;
}

void time_drawing(const CudaTurn& turn, Stamp begin, Stamp end, const Busy& busy, TurnTimes& times) {
  times.graphics_span = std::max(end.us - begin.us, 0.0);
  times.drawing = *times.graphics_span;
  if (end.doubt_us > rough_alignment_us) return;
  // A stamp that is taken as soon as it is issued shows that the GPU had nothing left to do.
  const bool was_idle = end.us - turn.called < late_call_us;
  times.drawing_is_bound = was_idle;
  times.drawing = busy.idle(begin.us, was_idle && turn.last_present ? turn.last_present->us : end.us);
}

}  // namespace

TurnTimes time_turn(const CudaTurn& turn) {
  TurnTimes times;
  if (turn.is_mixed) return times;
  const Busy busy(turn);
  times.work_before = total_us(turn.before);
  if (turn.last_graphics_begin && turn.graphics_end)
    time_drawing(turn, *turn.last_graphics_begin, *turn.graphics_end, busy, times);
  // The record of its work was lost, which must not make it look like an empty turn.
  if (turn.inside.empty() && turn.first_launch) return times;
  times.cuda = span_of(turn.inside);
  if (turn.graphics_end && turn.graphics_begin &&
      !place_gaps(turn, *turn.graphics_end, *turn.graphics_begin, busy, times))
    sum_gaps(turn, *turn.graphics_end, *turn.graphics_begin, times);
  if (times.cuda) time_stall(turn, *times.cuda, busy, times);
  return times;
}

}  // namespace interopbench::harness::watch
