#include "watch/analysis/timeline.hpp"

#include <limits>

namespace interopbench::harness::watch {
namespace {

struct Claim {
  TimeSpan time;
  Spent on;
};

/// Counts the calls of one kind between two others in constant time.
class CallCounter {
 public:
  template <class Count>
  CallCounter(Calls calls, Count count) {
    for (const Call& call : calls) before_.push_back(before_.back() + count(call));
  }

  [[nodiscard]] std::size_t between(std::size_t a, std::size_t b) const {
    return before_[std::max(a, b) + 1] - before_[std::min(a, b)];
  }

 private:
  std::vector<std::size_t> before_{0};
};

/// Gives the causes of the times in which nothing ran on the GPU although something was queued.
class Holes {
 public:
  Holes(Calls calls, double switch_us, std::vector<Claim>& claims)
      : calls_(calls),
        switch_us_(switch_us),
        claims_(claims),
        acquires_(calls, [](const Call& call) { return call.is<tracer::Acquired>(); }),
        handed_(calls,
                [](const Call& call) {
                  return call.is<tracer::Acquired, tracer::Released>() ? call.surfaces.size() + 1 : 0;
                }),
        presents_(calls, [](const Call& call) { return call.is<tracer::Presented>(); }) {
    for (const Call& call : calls) {
      if (call.is<tracer::Waited>()) waits_.push_back(call.time);
      if (call.is<tracer::Released>()) releases_.push_back(call.time.begin);
    }
    std::sort(waits_.begin(), waits_.end(), [](TimeSpan a, TimeSpan b) { return a.end < b.end; });
    std::sort(releases_.begin(), releases_.end());
  }

  /// `visits` are the times between the two at which graphics had the GPU.
  void add(const Activity& last, const std::vector<double>& visits, const Activity& next) {
    const TimeSpan queued{std::clamp(next.ready, last.ran.end, next.ran.begin), next.ran.begin};
    const bool was_starved = queued.begin > last.ran.end;
    if (was_starved && last.is_cudas() && !visits.empty())
      add_awaited_switch(
          {std::max(last.ran.end, visits.front() - switch_us_), std::min(visits.front(), queued.begin)});
    if (queued.length() < least_switch_us) {
      if (!was_starved) claims_.push_back({queued, short_hole(last, next)});
    } else if (last.is_cudas() != next.is_cudas() || handed_.between(last.call, next.call) > 0) {
      add_gaps(last, visits, next, queued);
    } else if (next.is_cudas()) {
      add_within_cuda(!visits.empty(), next, queued, was_starved);
    } else if (presents_.between(last.call, next.call) == 0) {
      claims_.push_back({queued, next.kind == Activity::Kind::host_transfer ? Spent::graphics_host_copies
                                                                            : Spent::bound_drawing});
    }
  }

 private:
  static Spent short_hole(const Activity& last, const Activity& next) {
    if (last.is_cudas() == next.is_cudas()) return next.is_cudas() ? Spent::other_cuda : Spent::drawing;
    return next.is_cudas() ? Spent::to_cuda : Spent::to_graphics;
  }

  /// A switch with nothing queued behind it costs only as far as the program waits for it.
  void add_awaited_switch(TimeSpan time) {
    auto wait =
        std::partition_point(waits_.begin(), waits_.end(), [&](TimeSpan it) { return it.end < time.begin; });
    for (; wait != waits_.end() && wait->begin < time.end; ++wait)
      claims_.push_back(
          {{std::max(wait->begin, time.begin), std::min(wait->end, time.end)}, Spent::to_graphics});
  }

  void add_gaps(const Activity& last, const std::vector<double>& visits, const Activity& next,
                TimeSpan queued) {
    // Each surface adds to a hand-off. What is far beyond that is another process' time, or the display's.
    const auto hand_offs =
        static_cast<double>(std::max<std::size_t>(acquires_.between(last.call, next.call), 1));
    const double switches = last.is_cudas() == next.is_cudas() ? 2 * hand_offs : 2 * hand_offs - 1;
    const double longest_us = 2 * switches * std::max(switch_us_, 200.0) +
                              20 * static_cast<double>(handed_.between(last.call, next.call));
    if (queued.length() > longest_us) {
      const bool awaits_display =
          presents_.between(last.call, next.call) > 0 ||
          (calls_[next.call].is<tracer::Submitted>() && presents_.between(0, calls_.size() - 1) > 0);
      const double gap_begin = queued.end - switches * switch_us_;
      claims_.push_back({{queued.begin, gap_begin}, awaits_display ? Spent::in_present : Spent::unexplained});
      queued.begin = gap_begin;
    }
    double turn = next.is_cudas() ? queued.begin : queued.end;
    if (last.is_cudas() == next.is_cudas())
      turn = next.is_cudas() && !visits.empty() ? std::clamp(visits.front(), queued.begin, queued.end)
                                                : (queued.begin + queued.end) / 2;
    claims_.push_back({{queued.begin, turn}, Spent::to_graphics});
    claims_.push_back({{turn, queued.end}, Spent::to_cuda});
  }

  void add_within_cuda(bool was_visited, const Activity& next, TimeSpan queued, bool was_starved) {
    const auto release = std::lower_bound(releases_.begin(), releases_.end(), next.ready);
    const bool graphics_waits = release != releases_.end() && *release < queued.begin;
    const bool is_two_switches = queued.length() > 1.5 * switch_us_ && queued.length() < 4 * switch_us_;
    if (was_visited || (graphics_waits && is_two_switches)) {
      claims_.push_back({queued, Spent::stall});
    } else if (!was_starved || queued.length() > 2 * least_switch_us) {
      claims_.push_back(
          {queued, queued.length() < 5 * least_switch_us ? Spent::other_cuda : Spent::unexplained});
    }
  }

  Calls calls_;
  double switch_us_;
  std::vector<Claim>& claims_;
  CallCounter acquires_;
  CallCounter handed_;
  CallCounter presents_;
  std::vector<TimeSpan> waits_;
  std::vector<double> releases_;
};

Spent spent_on(const Activity& activity) {
  switch (activity.kind) {
    case Activity::Kind::kernel: return Spent::kernels;
    case Activity::Kind::copy: return Spent::other_cuda;
    case Activity::Kind::array_copy: return Spent::array_copies;
    case Activity::Kind::host_copy: return Spent::cuda_host_copies;
    case Activity::Kind::host_transfer: return Spent::graphics_host_copies;
    default: return activity.is_bound ? Spent::bound_drawing : Spent::drawing;
  }
}

void claim_gpu(Calls calls, const Activities& activities, std::vector<Claim>& claims) {
  Holes holes(calls, activities.switch_us, claims);
  const Activity* last = nullptr;
  TimeSpan drawing;
  std::vector<double> visits;
  for (const Activity& activity : activities.all) {
    const TimeSpan ran = activity.ran;
    if (activity.kind == Activity::Kind::visit) {
      visits.push_back(ran.begin);
      continue;
    }
    claims.push_back({ran, spent_on(activity)});
    if (last != nullptr && ran.begin > last->ran.end) holes.add(*last, visits, activity);
    visits.clear();
    if (last == nullptr || ran.end > last->ran.end) last = &activity;
    if (activity.kind == Activity::Kind::drawing && ran.end > drawing.end) drawing = ran;
    if (activity.kind == Activity::Kind::kernel && ran.begin < drawing.end) {
      claims.push_back({{std::max(ran.begin - activities.switch_us, drawing.begin),
                         std::min(ran.end + activities.switch_us, drawing.end)},
                        Spent::switch_within_drawing});
    }
  }
}

void claim_thread(Calls calls, const Activities& activities, std::uint32_t thread,
                  std::vector<Claim>& claims) {
  for (const Activity& activity : activities.all) {
    if (activity.kind == Activity::Kind::host_copy || activity.kind == Activity::Kind::host_transfer)
      claims.push_back({calls[activity.call].time, Spent::in_host_copy});
  }
  for (const Call& call : calls) {
    if (call.thread != thread) continue;
    if (call.is<tracer::Acquired, tracer::Released>()) {
      // One that takes longer is blocked by something else, such as the display.
      const double longest_us = 100 + 20 * static_cast<double>(call.surfaces.size());
      claims.push_back(
          {{std::max(call.time.begin, call.time.end - longest_us), call.time.end}, Spent::in_hand_off});
    }
    if (call.is<tracer::Shared, tracer::Unshared>()) claims.push_back({call.time, Spent::in_registering});
    if (call.is<tracer::Presented>()) claims.push_back({call.time, Spent::in_present});
    if (!call.is<tracer::Launched>()) claims.push_back({call.time, Spent::in_wait});
  }
}

}  // namespace

Timeline::Timeline(Calls calls, const Activities& activities, std::uint32_t thread) {
  std::vector<Claim> claims;
  claim_gpu(calls, activities, claims);
  claim_thread(calls, activities, thread, claims);
  std::vector<std::tuple<double, Spent, int>> edges;
  for (const auto& [time, on] : claims) {
    if (time.length() > 0) edges.insert(edges.end(), {{time.begin, on, 1}, {time.end, on, -1}});
  }
  std::sort(edges.begin(), edges.end());
  std::array<int, static_cast<std::size_t>(Spent::own)> open{};
  changes_.emplace_back(-std::numeric_limits<double>::infinity(), Spent::own);
  for (const auto& [time, on, step] : edges) {
    open.at(static_cast<std::size_t>(on)) += step;
    const auto first = static_cast<Spent>(
        std::find_if(open.begin(), open.end(), [](int count) { return count > 0; }) - open.begin());
    if (first != changes_.back().second) changes_.emplace_back(time, first);
  }
}

Spending Timeline::within(TimeSpan window) const {
  Spending spending;
  auto change = std::partition_point(changes_.begin(), changes_.end(),
                                     [&](const auto& it) { return it.first <= window.begin; });
  for (double from = window.begin; from < window.end; ++change) {
    const double to = change == changes_.end() ? window.end : std::min(change->first, window.end);
    spending[std::prev(change)->second] += to - std::exchange(from, to);
    if (change == changes_.end()) break;
  }
  return spending;
}

}  // namespace interopbench::harness::watch
