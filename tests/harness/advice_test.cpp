#include "advice/ways.hpp"
#include "cli/output/summary.hpp"
#include "support.hpp"

namespace interopbench::harness {
namespace {

/// A made-up run of a frame with 4 ms of CUDA and 2 ms of drawing at 144 Hz.
class Advising : public testing::Test {
 protected:
  Advising() { result_.environment.compute = "cuda"; }

  static Case way(const std::string& route, const std::string& tuning = "") {
    const bool is_last = tuning.starts_with("/wait") || tuning.starts_with("/acquire");
    return parse_case_id(
        fmt::format("produce/surface/{}/texture2d/rgba8/1920x1080{}/cuda-ms=4/graphics-ms=2/hz=144{}", route,
                    is_last ? "" : tuning, is_last ? tuning : ""));
  }

  static Case flat_out(Case spec) {
    spec.hz = 0;
    return spec;
  }

  /// Flat out, where a ring multiplies the latency.
  void measured_queued(const Case& spec, double frame_us) {
    Round round{.verified_frames = 8};
    for (const auto& [metric, us] : {std::pair("frame_us", frame_us),
                                     {"latency_us", 2000 + 4100.0 * spec.in_flight},
                                     {"cuda_only_us", 4000},
                                     {"graphics_only_us", 2000}})
      round.samples[metric] = {us - 1, us, us + 1};
    keep(flat_out(spec), round);
  }

  /// The first one is today's.
  void measured(const Case& spec, double frame_us, double stall_us = 0, double graphics_us = 2000) {
    Round round{.verified_frames = 8, .missed_frames = frame_us > 1e6 / spec.hz ? 1 : 0};
    for (const auto& [metric, us] : {std::pair("latency_us", frame_us),
                                     {"cuda_only_us", 4000},
                                     {"graphics_only_us", graphics_us},
                                     {"to_cuda_us", 160},
                                     {"cuda_span_us", 4010 + stall_us},
                                     {"to_graphics_us", 170},
                                     {"graphics_span_us", graphics_us + 5}})
      round.samples[metric] = {us - 1, us, us + 1};
    keep(spec, round);
  }

  void keep(const Case& spec, const Round& round) {
    if (result_.cases.empty()) result_.today = case_id(spec);
    CaseResult& record = result_.cases.emplace_back(CaseResult{spec});
    for (int i = 0; i < 3; ++i) add_round(record, round);
  }

  void failed(const Case& spec) {
    add_round(result_.cases.emplace_back(CaseResult{spec}), {Status::wrong_data, "a stale frame"});
  }

  /// Without its line wrapping.
  [[nodiscard]] std::string text() const {
    std::istringstream words(advice_summary(result_));
    return join(Lines(std::istream_iterator<std::string>(words), {}), " ");
  }

  [[nodiscard]] std::string closing_table() const { return summary(result_); }

 protected:
  Result result_;
};

TEST_F(Advising, FindsTheStallAndOrdersTheOptionsByEffort) {
  measured(way("gl/register"), 6750, 360);
  measured(way("vulkan/in-queue"), 6030);
  measured(way("gl/register", "/wait=cpu"), 6380);
  measured(way("gl/external", "/wait=cpu"), 6370);
  measured(way("gl/staged"), 9000);
  EXPECT_MENTIONS(text(), "sharing costs 0.75 ms a frame, which is 11% of this 6.75 ms frame.");
  EXPECT_MENTIONS(text(), "0.37 ms a stall inside CUDA's turn");
  EXPECT_MENTIONS(text(), "One line gl/register surface wait=cpu saves 0.37 ms.");
  EXPECT_MENTIONS(text(), "same API Nothing more to gain. Another API vulkan/in-queue surface saves 0.72 ms");
  EXPECT_MENTIONS(text(), "experimental");
  EXPECT_MENTIONS(text(), "Slower than what you have way slower by latency added gl/staged surface 2.25 ms");
}

TEST_F(Advising, TheCheapestChangeHidesNoFarLargerOne) {
  measured(way("gl/staged"), 9000);
  measured(way("gl/staged", "/acquire=ahead"), 8500);
  EXPECT_FALSE(mentions(text(), "It takes more work"));
  measured(way("gl/register"), 6750);
  EXPECT_MENTIONS(text(), "which saves 0.50 ms. It takes more work to share");
}

TEST_F(Advising, ALargerChangeSaysWhatLatencyItAdds) {
  measured_queued(way("vulkan/timeline"), 8000);
  measured_queued(way("vulkan/timeline", "/wait=cpu"), 7700);
  measured_queued(way("vulkan/timeline", "/in-flight=3"), 6500);
  EXPECT_MENTIONS(text(), "ring of 3 sets of surfaces, which saves 1.50 ms and adds 8.20 ms of latency.");
}

TEST_F(Advising, KeepsWhatYouHaveWhenNothingPays) {
  measured(way("gl/register"), 6350);
  measured(way("gl/register", "/wait=cpu"), 6320);
  failed(way("gl/external"));
  EXPECT_MENTIONS(text(), "Keep what you have");
  EXPECT_MENTIONS(text(), "a stale frame");
  EXPECT_OMITS(text(), "stall");
  EXPECT_OMITS(text(), "cudaStreamSynchronize");
}

TEST_F(Advising, AnExperimentalRouteDoesNotHideAnOrdinaryOne) {
  measured(way("vulkan/staged"), 6750);
  measured(way("vulkan/timeline"), 6350);
  measured(way("vulkan/in-queue"), 6030);
  EXPECT_MENTIONS(text(), "vulkan/timeline surface saves 0.40 ms");
}

TEST_F(Advising, DoesNotSayToKeepWhatItCouldNotCompare) {
  measured(way("gl/register"), 6750);
  measured(way("vulkan/in-queue"), 9000);
  result_.cases.back().outcome.disturbed = "gpu";
  EXPECT_MENTIONS(text(), "too noisy");
  EXPECT_OMITS(text(), "Keep what you have");
}

TEST_F(Advising, AQuietWayIsNotCreditedWithBeatingADisturbedOne) {
  measured(way("gl/register"), 9000);
  result_.cases.back().outcome.disturbed = "gpu";
  measured(way("gl/external"), 6750);
  EXPECT_MENTIONS(text(), "too noisy");
}

TEST_F(Advising, AFasterDrawIsNotCreditedToSharing) {
  measured(way("gl/register"), 6350);
  measured(way("vulkan/timeline"), 6150, 0, 1800);
  EXPECT_MENTIONS(text(), "Keep what you have");
  EXPECT_OMITS(closing_table(), "compare overheads");
  measured(way("vulkan/binary"), 7850, 0, 3600);
  EXPECT_MENTIONS(closing_table(), "2.00 times as long on vulkan/binary as on vulkan/timeline");
}

TEST_F(Advising, ADeeperRingMustBeWorthItsLatency) {
  measured_queued(way("vulkan/timeline"), 6400);
  measured_queued(way("vulkan/async-compute", "/in-flight=2"), 4200);
  measured_queued(way("vulkan/async-compute", "/in-flight=3"), 4100);
  EXPECT_MENTIONS(text(), "in-flight=2 saves 2.20 ms");
  EXPECT_MENTIONS(text(), "it adds 4.10 ms of latency");
  EXPECT_MENTIONS(text(),
                  "latency that it adds way saves latency added vulkan/async-compute surface in-flight=3");
  EXPECT_OMITS(text(), "turns into a loss");
}

TEST_F(Advising, NamesTheWayThatHoldsARateWhichTodaysMisses) {
  Case today = way("gl/register");
  today.hz = 200;
  const Case ring = way("vulkan/async-compute", "/in-flight=2");
  EXPECT_TRUE(contains(ways_to_try(today, names_of(routes)), flat_out(ring)));
  measured(today, 6750);
  measured_queued(ring, 4200);
  EXPECT_MENTIONS(text(),
                  "in-flight=2 can hold that rate, since its frames overlap: flat out it takes 4.20 ms");
}

TEST_F(Advising, ABatchsWaitIsNotBlamedOnCaches) {
  measured(way("gl/register", "/batch=2"), 6350 + 6944);
  EXPECT_MENTIONS(text(),
                  "6.94 ms the first frame of a batch waiting for the last to be due 0.02 ms the rest");
}

TEST_F(Advising, TriesTodaysMethodOnTheOtherRoutes) {
  Case today = way("gl/register");
  Case moved = way("vulkan/timeline");
  today.method = moved.method = "upload";
  EXPECT_TRUE(contains(ways_to_try(today, names_of(routes)), moved));
}

TEST_F(Advising, TriesTodayFirstAndEachWayOnce) {
  const Case today = flat_out(way("gl/register", "/in-flight=2"));
  const std::vector<Case> ways = ways_to_try(today, names_of(routes));
  EXPECT_EQ(ways.front(), today);
  for (const Case& spec : {way("gl/register"), way("vulkan/in-queue"), way("gl/external", "/in-flight=3"),
                           way("gl/register", "/batch=2")})
    EXPECT_EQ(std::count(ways.begin(), ways.end(), flat_out(spec)), 1) << case_id(spec);
  for (const Case& spec : ways)
    EXPECT_FALSE(why_no_machine_runs(spec) || spec.acquires_ahead()) << case_id(spec);
}

TEST_F(Advising, APacedFrameGetsEachOrderWithAndWithoutTheWaitAndNoRing) {
  const std::vector<Case> ways = ways_to_try(way("gl/register", "/acquire=late"), names_of(routes));
  for (const char* tuning :
       {"", "/wait=cpu", "/acquire=ahead", "/wait=cpu/acquire=ahead", "/wait=cpu/acquire=late"})
    EXPECT_TRUE(contains(ways, way("gl/register", tuning))) << tuning;
  EXPECT_TRUE(contains(ways, way("vulkan/timeline", "/wait=cpu/acquire=ahead")));
  for (const Case& spec : ways)
    EXPECT_TRUE(!spec.is_paced() || spec.in_flight * spec.batch == 1) << case_id(spec);
}

TEST_F(Advising, NamesTwoChangesThatPayOnlyTogether) {
  measured(way("gl/register", "/acquire=late"), 6780);
  measured(way("gl/register", "/wait=cpu/acquire=late"), 6785);
  measured(way("gl/register"), 6775);
  measured(way("gl/register", "/wait=cpu"), 6365);
  EXPECT_MENTIONS(text(),
                  "pays is to acquire just before the frame's first kernel and call cudaStreamSynchronize "
                  "just before handing back (neither pays alone)");
  EXPECT_MENTIONS(text(), "such as a compositor");
}

TEST_F(Advising, AWaitThatAddsNothingToGoingAheadIsNotAdvised) {
  measured(way("gl/register"), 6355);
  measured(way("gl/register", "/wait=cpu/acquire=ahead"), 6185);
  measured(way("gl/register", "/acquire=ahead"), 6190);
  EXPECT_MENTIONS(text(), "pays is to acquire the next frame's surfaces");
  EXPECT_OMITS(text(), "cudaStreamSynchronize");
}

TEST_F(Advising, TheFirstCureForLateFramesIsTheEasiest) {
  measured(way("gl/register"), 7000);
  measured_queued(way("vulkan/async-compute", "/in-flight=2"), 4200);
  measured(way("vulkan/in-queue"), 6030);
  measured(way("gl/register", "/wait=cpu"), 6600);
  EXPECT_MENTIONS(text(), "The easiest way to hold that rate is gl/register surface wait=cpu.");
  EXPECT_OMITS(text(), "frames overlap");
}

}  // namespace
}  // namespace interopbench::harness
