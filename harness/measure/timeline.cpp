#include "measure/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "catalog/metrics.hpp"

namespace interopbench::harness {
namespace {

/// Microseconds of one hand-off, by Side.
struct HandOffTimes {
  std::array<double, 2> gap_before = {};
  std::array<double, 2> span = {};
  std::optional<double> idle_switch = {};

  [[nodiscard]] double gaps() const { return gap_before[0] + gap_before[1]; }
};

std::vector<HandOffTimes> hand_off_times(const Timeline& timeline) {
  std::vector<HandOffTimes> all;
  std::optional<double> last_end;
  for (const RecordedHandOff& hand_off : timeline.hand_offs) {
    if (hand_off.due) last_end = hand_off.due;
    const bool has_start = last_end.has_value();
    HandOffTimes times;
    for (const Turn& turn : hand_off.turns) {
      if (turn.is_ahead) {
        times.idle_switch = turn.begin - turn.cpu[0];
        continue;
      }
      const auto side = static_cast<std::size_t>(turn.side);
      times.gap_before.at(side) += turn.begin - last_end.value_or(turn.begin);
      times.span.at(side) += turn.end - turn.begin;
      last_end = turn.end;
    }
    if (has_start) all.push_back(times);
  }
  return all;
}

}  // namespace

void add_gaps_and_spans(Round& round, const Timeline& timeline, std::uint32_t frames_per_hand_off) {
  const std::vector<HandOffTimes> all = hand_off_times(timeline);
  const auto overlapping = std::count_if(all.begin(), all.end(), [&](const HandOffTimes& times) {
    constexpr double tick_us = 1.1;  // Some GPUs' clocks count microseconds.
    return (timeline.one_clock ? std::min(times.gap_before[0], times.gap_before[1]) : times.gaps()) <
           -tick_us;
  });
  const bool take_turns = static_cast<std::size_t>(overlapping) * 10 <= all.size();
  const auto add = [&](MetricName metric, double hand_off_us) {
    round.samples[std::string(metric.text)].push_back(std::max(hand_off_us, 0.0) / frames_per_hand_off);
  };
  for (const HandOffTimes& times : all) {
    add("cuda_span_us", times.span[0]);
    add("graphics_span_us", times.span[1]);
    if (times.idle_switch) add("idle_switch_us", *times.idle_switch);
    if (take_turns && timeline.one_clock) {
      add("to_cuda_us", times.gap_before[0]);
      add("to_graphics_us", times.gap_before[1]);
    } else if (take_turns) {
      add("gaps_us", times.gaps());
    }
  }
  if (!take_turns) {
    round.notes.emplace_back(
        "one side runs ahead of the other, so there are spans but no gaps between turns");
  } else if (!timeline.one_clock) {
    round.notes.emplace_back(
        "the two sides' GPU clocks are not one, so only the sum of the two gaps is given");
  }
}

std::vector<TraceSlice> turns_of_a_frame(const Timeline& timeline) {
  constexpr std::size_t max_turns = 200;
  const std::size_t middle = timeline.hand_offs.size() / 2;
  double start = 0;
  for (const Turn& turn : timeline.hand_offs.at(middle - 1).turns) start = std::max(start, turn.end);
  start = timeline.hand_offs[middle].due.value_or(start);
  std::vector<TraceSlice> slices;
  for (const Turn& turn : timeline.hand_offs[middle].turns) {
    if (turn.is_ahead || slices.size() == max_turns) continue;
    slices.push_back({turn.side == Side::cuda ? "CUDA" : "graphics", "turn",
                      std::round(std::max(turn.begin - start, 0.0)),
                      std::round(std::max(turn.end - turn.begin, 0.0))});
  }
  return slices;
}

std::vector<TraceSlice> trace_of(const Timeline& timeline) {
  constexpr std::size_t max_hand_offs = 12;
  constexpr std::size_t max_slices = 2000;
  constexpr std::array<std::array<const char*, 3>, 2> calls{
      {{"map", "launch kernels", "unmap"}, {"begin use", "record passes", "end use"}}};
  std::vector<TraceSlice> slices;
  const auto add = [&slices](const char* track, std::string name, double begin, double end) {
    if (slices.size() < max_slices)
      slices.push_back({track, std::move(name), std::max(begin, 0.0), std::max(end - begin, 0.0)});
  };
  for (std::size_t i = 0; i < std::min(timeline.hand_offs.size(), max_hand_offs); ++i) {
    const RecordedHandOff& hand_off = timeline.hand_offs[i];
    const std::string frame = "frame " + std::to_string(i);
    if (hand_off.due) add("CPU", frame + " due", *hand_off.due, *hand_off.due);
    for (const Turn& turn : hand_off.turns) {
      if (turn.is_ahead) {
        add("CPU", "acquire ahead", turn.cpu[0], turn.cpu[1]);
        add("CUDA", "switch in idle time", turn.cpu[0], turn.begin);
        continue;
      }
      for (std::size_t call = 0; call < 3; ++call)
        add("CPU", calls.at(static_cast<std::size_t>(turn.side)).at(call), turn.cpu.at(call),
            turn.cpu.at(call + 1));
      add(turn.side == Side::cuda ? "CUDA" : "graphics", frame, turn.begin, turn.end);
    }
  }
  return slices;
}

}  // namespace interopbench::harness
