#include "watch/analysis/limit.hpp"

#include <cmath>

#include "measure/statistics.hpp"

namespace interopbench::harness::watch {
namespace {

bool is_a_displays_rate(double hz) {
  constexpr std::array rates{24, 25, 30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240};
  return std::any_of(rates.begin(), rates.end(), [hz](int rate) { return std::abs(hz / rate - 1) < 0.002; });
}

/// Under a pace, a long frame is followed by a short one, so their mean is far steadier than their median.
double steady_length_us(const std::vector<Frame>& sample, double median_us) {
  double sum = median_us;
  double count = 1;
  for (const Frame& frame : sample) {
    if (std::abs(frame.length_us / median_us - 1) > 0.03) continue;
    sum += frame.length_us;
    ++count;
  }
  return sum / count;
}

/// A program that spins until a frame is due looks as busy as one that computes. But its pause is shorter
/// after a longer frame. Empty where the frames vary too little to tell.
std::optional<bool> pause_makes_up_for_work(const std::vector<Frame>& sample, double frame_us) {
  std::vector<std::pair<double, double>> frames;
  for (const Frame& frame : sample) {
    if (frame.busy_before_pause_us > 0 && frame.busy_before_pause_us < frame_us)
      frames.emplace_back(frame.busy_before_pause_us, frame.pause.time.length());
  }
  if (frames.size() < 12) return {};
  std::sort(frames.begin(), frames.end());
  const std::size_t third = frames.size() / 3;
  std::array<std::vector<double>, 2> busy;
  std::array<std::vector<double>, 2> pauses;
  for (std::size_t i = 0; i < third; ++i) {
    for (const std::size_t end : {0, 1}) {
      busy.at(end).push_back(frames[end * (frames.size() - third) + i].first);
      pauses.at(end).push_back(frames[end * (frames.size() - third) + i].second);
    }
  }
  const double longer_us = median(busy[1]) - median(busy[0]);
  const double noise_us =
      (percentile(pauses[0], 0.75) - percentile(pauses[0], 0.25)) / std::sqrt(static_cast<double>(third));
  // The program's way from its pause to its first call varies too, and can hide a small difference.
  if (longer_us < std::max(6 * noise_us, is_a_displays_rate(1e6 / frame_us) ? 100.0 : 2.0)) return {};
  return median(pauses[0]) - median(pauses[1]) > longer_us / 2;
}

}  // namespace

Pacing pacing_of(const std::vector<Frame>& sample, const Frame& typical) {
  const Spending& spent = typical.spent;
  const double frame_us = typical.length_us;
  const double idle_us = spent.of(Spent::unexplained, Spent::in_present, Spent::in_wait, Spent::own);
  const double hz = 1e6 / steady_length_us(sample, frame_us);
  const bool pauses =
      idle_us > 0.02 * frame_us && typical.pause.time.length() > std::max(0.02 * frame_us, 100.0);
  const bool sleeps =
      typical.slept_us > 0.1 * frame_us && std::min(typical.slept_us, spent.of(Spent::own)) > idle_us / 2;
  const std::optional<bool> keeps_time = pause_makes_up_for_work(sample, 1e6 / hz);
  // A sleep of a fixed length holds no rate.
  if (pauses && sleeps) return {Limit::pace, keeps_time.value_or(true) ? hz : 0};
  if (pauses && keeps_time.value_or(is_a_displays_rate(hz)))
    return {typical.pause.is_present ? Limit::present : Limit::pace, hz};
  if (idle_us < 0.15 * frame_us) return {Limit::gpu};
  if (spent.of(Spent::in_present) < idle_us / 2) return {Limit::cpu};
  // The display may hold the GPU back, and the program only through that.
  return {Limit::present, is_a_displays_rate(hz) ? hz : 0};
}

}  // namespace interopbench::harness::watch
