#include "measure/timeline.hpp"

#include <gtest/gtest.h>

#include "measure/pacer.hpp"

namespace interopbench::harness {
namespace {

/// Frames of 1000 us, in which CUDA works from 100 to 500 and graphics from `graphics_begin` to 1000.
Timeline three_frames(double graphics_begin) {
  Timeline timeline;
  for (const double start : {0, 1000, 2000}) {
    timeline.hand_offs.push_back({.turns = {{Side::cuda, {}, start + 100, start + 500},
                                            {Side::graphics, {}, start + graphics_begin, start + 1000}}});
  }
  return timeline;
}

Round analysed(const Timeline& timeline, std::uint32_t frames_per_hand_off = 1) {
  Round round;
  add_gaps_and_spans(round, timeline, frames_per_hand_off);
  return round;
}

TEST(Timeline, GapsAndSpansMakeUpTheFrame) {
  EXPECT_EQ(analysed(three_frames(700)).samples, (Samples{{"to_cuda_us", {100, 100}},
                                                          {"cuda_span_us", {400, 400}},
                                                          {"to_graphics_us", {200, 200}},
                                                          {"graphics_span_us", {300, 300}}}));
  EXPECT_EQ(analysed(three_frames(700), 4).samples.at("to_graphics_us"), (std::vector<double>{50, 50}));
}

TEST(Timeline, TwoClocksGiveOnlyTheSumOfTheGaps) {
  Timeline timeline = three_frames(450);
  timeline.one_clock = false;
  const Round round = analysed(timeline);
  EXPECT_EQ(round.samples,
            (Samples{{"gaps_us", {50, 50}}, {"cuda_span_us", {400, 400}}, {"graphics_span_us", {550, 550}}}));
  EXPECT_EQ(round.notes.size(), 1U);
}

TEST(Timeline, OverlappingTurnsHaveNoGaps) {
  const Round round = analysed(three_frames(300));
  EXPECT_EQ(round.samples, (Samples{{"cuda_span_us", {400, 400}}, {"graphics_span_us", {700, 700}}}));
  EXPECT_EQ(round.notes.size(), 1U);
}

TEST(Timeline, APacedFrameStartsWhenItIsDue) {
  Timeline timeline = three_frames(700);
  for (RecordedHandOff& hand_off : timeline.hand_offs) hand_off.due = hand_off.turns[0].begin - 30;
  EXPECT_EQ(analysed(timeline).samples.at("to_cuda_us"), (std::vector<double>{30, 30, 30}));
}

TEST(Pacer, SkipsTheSlotsThatHavePassed) {
  using std::chrono::microseconds;
  const Clock::time_point start;
  const Pacer pacer(1000, start);
  EXPECT_EQ(pacer.next_after(start + microseconds(999)), start + microseconds(1000));
  EXPECT_EQ(pacer.next_after(start + microseconds(3001)), start + microseconds(4000));
}

TEST(LoadShape, NoLaunchOfTheLargestLoadNearsAWatchdog) {
  for (const Side side : {Side::cuda, Side::graphics}) {
    for (const double ms : {0.01, 0.5, 4.0, 500.0}) EXPECT_LE(ms / shape_of(side).launches(ms), 0.5);
  }
  EXPECT_GT(cuda_shape.launches(0.5), 1U);
}

}  // namespace
}  // namespace interopbench::harness
