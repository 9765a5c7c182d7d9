#include "watch/analysis/activities.hpp"

#include <map>
#include <set>

#include "measure/statistics.hpp"

namespace interopbench::harness::watch {
namespace {

using Kind = Activity::Kind;

/// Tells the copies that carry a frame's data from one side to the other through the host. It cannot see the
/// bytes, so it asks for a copy of about that size on the other side.
class HostTrips {
 public:
  explicit HostTrips(Calls calls) {
    for (const Call& call : calls) {
      for (const CudaWork& work : call.work) {
        if (work.crosses_bus()) cudas_[work.what.job == Job::from_host].add(work.what.bytes);
      }
      const auto* transfer = call.as<tracer::Transferred>();
      if (transfer != nullptr && transfer->pixel_buffer == 0)
        gls_[transfer->is_readback].add(transfer->bytes);
      // Nothing shows what goes through Vulkan's or OpenGL's mapped memory.
      const auto* wait = call.as<tracer::Waited>();
      maps_memory_ = maps_memory_ || call.is<tracer::Submitted>() ||
                     (wait != nullptr && wait->api == Api::gl && wait->is_incidental);
      hands_off_ = hands_off_ || call.is<tracer::Acquired>();
    }
  }

  [[nodiscard]] bool includes(const CudaWork& work) const {
    constexpr std::uint64_t least_picture_bytes = 196'608;  // 256 x 256 pixels of three bytes.
    const bool to_cuda = work.what.job == Job::from_host;
    return work.crosses_bus() && (cudas_[to_cuda].has_partner(work.what.bytes, gls_[to_cuda]) ||
                                  (maps_memory_ && !hands_off_ && work.what.bytes >= least_picture_bytes));
  }

  [[nodiscard]] bool includes(const tracer::Transferred& transfer) const {
    return transfer.pixel_buffer == 0 &&
           gls_[transfer.is_readback].has_partner(transfer.bytes, cudas_[transfer.is_readback]);
  }

 private:
  /// One side's copies in one direction.
  struct Copies {
    static constexpr std::uint64_t least_bytes = 16 << 10;
    std::set<std::uint64_t> sizes;
    std::uint64_t total = 0;

    void add(std::uint64_t bytes) {
      if (bytes < least_bytes) return;
      sizes.insert(bytes);
      total += bytes;
    }

    /// The host may convert floats to bytes, and may join many pictures into one copy.
    [[nodiscard]] bool has_partner(std::uint64_t bytes, const Copies& other) const {
      constexpr std::uint64_t ratio = 6;
      const auto like = other.sizes.lower_bound(bytes / ratio);
      return bytes >= least_bytes && ((like != other.sizes.end() && *like <= ratio * bytes) ||
                                      (total <= 2 * other.total && other.total <= 2 * total));
    }
  };

  /// Towards graphics, and towards CUDA.
  std::array<Copies, 2> cudas_;
  std::array<Copies, 2> gls_;
  bool maps_memory_ = false;
  bool hands_off_ = false;
};

/// For each call, when the first one from there on began that flushes.
std::vector<double> next_flushes(Calls calls) {
  std::vector<double> flushes(calls.size() + 1, calls.empty() ? 0 : calls.back().time.end);
  for (std::size_t i = calls.size(); i-- > 0;)
    flushes[i] = calls[i].flushes() ? calls[i].time.begin : flushes[i + 1];
  return flushes;
}

/// A call that takes longer than a launch is waiting for the GPU, unless it has much to take from the host.
double ready_time(const Call& call, TimeSpan ran, bool is_staged = false) {
  constexpr double longest_launch_us = 50;
  return std::min(
      {call.time.end, ran.begin, is_staged ? call.time.end : call.time.begin + longest_launch_us});
}

void add_submit(std::vector<Activity>& all, const Call& call, std::size_t index) {
  if (const auto& stamp = call.stamp_before_waits)
    all.push_back({Kind::visit, {*stamp, *stamp}, call.time.begin, index});
  if (!call.first_stamp || !call.last_stamp) return;
  const TimeSpan ran{*call.first_stamp, *call.last_stamp};
  all.push_back({Kind::drawing, ran, ready_time(call, ran), index});
}

/// OpenGL sends its commands when it is flushed, so what lies between two stamps of one flush ran without a
/// break.
std::vector<Activity> graphics_activities(Calls calls, const HostTrips& trips) {
  const std::vector<double> flushes = next_flushes(calls);
  std::vector<Activity> all;
  std::map<std::uint32_t, std::optional<double>> opened;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const Call& call = calls[i];
    if (call.is<tracer::Submitted>()) add_submit(all, call, i);
    if (call.is<tracer::Submitted>() || !(call.first_stamp || call.last_stamp)) continue;
    // The driver also flushes when it likes, and then the GPU may run out of commands.
    const auto add = [&](Kind kind, TimeSpan ran, double flushed) {
      const bool was_early = ran.begin < flushed;
      const double sent = call.time.end < ran.begin ? call.time.begin : ran.begin;
      all.push_back({kind, ran, was_early ? sent : flushed, i, was_early});
    };
    const std::optional<double> begin = std::exchange(opened[call.thread], call.last_stamp);
    if (begin && call.first_stamp) {
      const bool is_asked_for =
          call.flushes() && !call.is<tracer::Acquired, tracer::Shared, tracer::Unshared>();
      const bool is_empty = *call.first_stamp - *begin < least_drawing_us && !is_asked_for;
      add(is_empty ? Kind::visit : Kind::drawing, {*begin, *call.first_stamp}, flushes[i]);
    }
    const auto* transfer = call.as<tracer::Transferred>();
    if (transfer == nullptr || !call.first_stamp) continue;
    // The stamp after a readback waits for the next flush.
    const double end = call.flushes() ? call.time.end : call.last_stamp.value_or(*call.first_stamp);
    add(trips.includes(*transfer) ? Kind::host_transfer : Kind::drawing,
        {*call.first_stamp, std::max(end, *call.first_stamp)}, flushes[i]);
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const auto& a, const auto& b) { return a.ran.begin < b.ran.begin; });
  return all;
}

/// From the times that graphics, with its commands queued, began after a kernel.
double usual_switch_us(Calls calls, const std::vector<Activity>& graphics) {
  std::map<double, double> kernels;  // From its end to its begin.
  for (const Call& call : calls) {
    for (const CudaWork& work : call.work) {
      if (work.what.job == Job::kernel) kernels[work.ran.end] = work.ran.begin;
    }
  }
  std::vector<double> switches;
  double graphics_end = 0;
  for (const Activity& next : graphics) {
    const auto later = kernels.upper_bound(next.ran.begin);
    const bool is_in_kernel = later != kernels.end() && later->second < next.ran.begin;
    const double kernel_end = later == kernels.begin() ? 0 : std::prev(later)->first;
    const double us = next.ran.begin - std::max(kernel_end, next.ready);
    if (!is_in_kernel && kernel_end > graphics_end && us > least_switch_us) switches.push_back(us);
    graphics_end = std::max(graphics_end, next.ran.end);
  }
  return switches.empty() ? 0 : percentile(switches, 0.25);
}

/// A kernel's record runs on while graphics has the GPU. This takes those times out of it.
class Interruptions {
 public:
  Interruptions(Calls calls, const std::vector<Activity>& graphics, double switch_us)
      : switch_us_(switch_us) {
    for (const Activity& activity : graphics) {
      stamps_.emplace(activity.ran.begin, true);
      stamps_.emplace(activity.ran.end, false);
    }
    std::map<Key, std::vector<double>> lengths;
    for (const Call& call : calls) {
      for (const CudaWork& work : call.work) {
        if (work.what.job == Job::kernel && times_away(work.ran).empty())
          lengths[key_of(work)].push_back(work.ran.length());
      }
    }
    for (auto& [key, times] : lengths) usual_us_[key] = median(times);
  }

  [[nodiscard]] std::vector<TimeSpan> pieces_of(const CudaWork& kernel) const {
    std::vector<Away> away = times_away(kernel.ran);
    const auto usual = usual_us_.find(key_of(kernel));
    if (away.size() == 1 && usual != usual_us_.end()) widen(away.front(), kernel.ran, usual->second);
    std::vector<TimeSpan> pieces{kernel.ran};
    for (const Away& time : away) {
      const TimeSpan rest = pieces.back();
      pieces.back().end = std::max(time.lost.begin, rest.begin);
      pieces.push_back({std::clamp(time.lost.end, pieces.back().end, rest.end), rest.end});
    }
    return pieces;
  }

 private:
  using Key = std::pair<std::uint64_t, std::uint32_t>;
  struct Away {
    TimeSpan lost;
    bool began_unseen;  ///< Graphics was already drawing at the first stamp.
    bool ended_unseen;
  };

  static Key key_of(const CudaWork& work) { return {work.what.name, work.what.grid}; }

  [[nodiscard]] std::vector<Away> times_away(TimeSpan ran) const {
    // The two clocks are aligned to within some microseconds. A GPU that needs no switch interrupts nothing.
    const double margin = least_switch_us / 2;
    std::vector<Away> away;
    for (auto stamp = stamps_.upper_bound(ran.begin + margin);
         switch_us_ > 0 && stamp != stamps_.end() && stamp->first < ran.end - margin; ++stamp) {
      const auto [time, begins] = *stamp;
      const bool goes_on =
          !away.empty() && (away.back().ended_unseen || time - switch_us_ < away.back().lost.end);
      if (!goes_on) away.push_back({{time - switch_us_, 0}, !begins, false});
      away.back().lost.end = time + switch_us_;
      away.back().ended_unseen = begins;
    }
    return away;
  }

  /// Other launches of the kernel show how much it really lost.
  void widen(Away& away, TimeSpan ran, double usual_us) const {
    const double more_us = ran.length() - usual_us - away.lost.length();
    const bool has_unseen_drawing = away.began_unseen || away.ended_unseen;
    if (more_us < 0 || (!has_unseen_drawing && more_us > 2 * switch_us_)) return;
    const double share_before = away.began_unseen == away.ended_unseen ? 0.5 : (away.began_unseen ? 1 : 0);
    const double before_us =
        std::clamp(share_before * more_us, more_us - (ran.end - away.lost.end),
                   std::max(away.lost.begin - ran.begin, more_us - (ran.end - away.lost.end)));
    away.lost = {away.lost.begin - before_us, away.lost.end + more_us - before_us};
  }

  double switch_us_;
  std::multimap<double, bool> stamps_;  ///< With whether each begins an activity.
  std::map<Key, double> usual_us_;
};

Kind kind_of_copy(const Call& call, const CudaWork& work, const HostTrips& trips) {
  const bool has_array = work.what.job == Job::to_array || work.what.job == Job::from_array;
  if (has_array && !call.surfaces.empty()) return Kind::array_copy;
  return trips.includes(work) ? Kind::host_copy : Kind::copy;
}

}  // namespace

Activities activities_of(Calls calls) {
  const HostTrips trips(calls);
  Activities result{graphics_activities(calls, trips)};
  result.switch_us = usual_switch_us(calls, result.all);
  const Interruptions interruptions(calls, result.all, result.switch_us);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    for (const CudaWork& work : calls[i].work) {
      const double ready =
          ready_time(calls[i], work.ran,
                     work.what.job == Job::from_host && work.what.is_pageable && work.what.bytes > 1'000'000);
      if (work.what.job != Job::kernel) {
        result.all.push_back({kind_of_copy(calls[i], work, trips), work.ran, ready, i});
        continue;
      }
      for (const TimeSpan piece : interruptions.pieces_of(work))
        result.all.push_back({Kind::kernel, piece, ready, i});
    }
  }
  std::stable_sort(result.all.begin(), result.all.end(),
                   [](const auto& a, const auto& b) { return a.ran.begin < b.ran.begin; });
  return result;
}

}  // namespace interopbench::harness::watch
