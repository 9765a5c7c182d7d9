#include "watch/analysis/sequencer.hpp"

#include <limits>

namespace interopbench::harness::watch {
namespace {

constexpr std::size_t max_held = 1 << 15;
/// A stamp is read within a few frames, however slow those are.
constexpr std::size_t min_held_calls = 64;
constexpr double usual_delay_us = 500'000;
/// CUPTI keeps a buffer until it is full, which takes seconds at a few kernels a frame.
constexpr double longest_delay_us = 10'000'000;

}  // namespace

/// CUPTI's numbers have 32 bits, which a busy program uses up in some hours.
std::int64_t Sequencer::unwrapped(std::uint32_t correlation) const {
  const std::int64_t near = std::max(newest_call_, newest_work_);
  return near == 0 ? correlation
                   : near + static_cast<std::int32_t>(correlation - static_cast<std::uint32_t>(near));
}

void Sequencer::add(const Event& event) {
  if (event.kind == Kind::clock) {
    const std::int64_t half = (event.end - event.begin) / 2;
    alignments_[event.api] = {event.begin + half - static_cast<std::int64_t>(event.key), micros(half)};
  } else if (event.kind == Kind::stamp) {
    // Any offset keeps differences exact, and this one keeps a clock that counts from 1970 within a double.
    const Alignment alignment =
        alignments_.try_emplace(event.api, Alignment{-event.begin, std::numeric_limits<double>::infinity()})
            .first->second;
    stamps_[event.key] = {micros(event.begin + alignment.offset), alignment.doubt_us};
    if (stamps_.size() > 2 * max_held) stamps_.erase(stamps_.begin());
  } else if (event.kind == Kind::work) {
    const std::int64_t order = unwrapped(event.correlation);
    newest_work_ = std::max(newest_work_, order);
    // Work that comes too late would be taken for a later turn's.
    if (order >= passed_on_)
      work_.emplace(order, Activity{micros(event.begin), micros(event.end), event.key, event.shape.bytes,
                                    event.count, event.copy});
  } else {
    if (event.correlation != 0) newest_call_ = unwrapped(event.correlation);
    calls_.push_back({event, newest_call_});
  }
  while (oldest_is_due()) pass_on_call();
  while (calls_.empty() && !work_.empty() &&
         (work_.size() > max_held || work_.rbegin()->second.end - work_.begin()->second.end > usual_delay_us))
    pass_on_work();
}

bool Sequencer::oldest_is_due() const {
  if (calls_.empty()) return false;
  if (calls_.size() > max_held || work_.size() > max_held) return true;
  const double age_us = micros(calls_.back().event.end - calls_.front().event.end);
  const bool work_has_come =
      newest_work_ >= calls_.front().order && (calls_.front().order > 0 || !work_.empty());
  return calls_.size() > min_held_calls && age_us > (work_has_come ? usual_delay_us : longest_delay_us);
}

std::optional<Stamp> Sequencer::take_stamp(std::uint64_t number) {
  const auto found = stamps_.extract(number);
  return found ? std::optional(found.mapped()) : std::nullopt;
}

void Sequencer::pass_on_work() { listener_.on(work_.extract(work_.begin()).mapped()); }

void Sequencer::pass_on_call() {
  const auto [event, order] = calls_.front();
  calls_.pop_front();
  // Graphics' calls have no number, but work that had begun before one was surely launched before it.
  while (!work_.empty() && (event.correlation != 0 ? work_.begin()->first < order
                                                   : work_.begin()->second.begin < micros(event.begin)))
    pass_on_work();
  if (event.correlation != 0) passed_on_ = order;
  Call call{event};
  if (event.kind != Kind::registered) call.stamp = take_stamp(event.stamp);
  if (event.kind == Kind::submitted) call.end_stamp = take_stamp(event.stamp + 1);
  listener_.on(call);
}

void Sequencer::finish() {
  while (!calls_.empty()) pass_on_call();
  while (!work_.empty()) pass_on_work();
}

}  // namespace interopbench::harness::watch
