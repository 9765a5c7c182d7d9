#include <set>

#include "cases/case_runner.hpp"
#include "conformance/conformance.hpp"
#include "measure/statistics.hpp"

namespace interopbench::conformance {
namespace {

using harness::Case;
using harness::Side;

const std::vector<harness::Load> small_loads{{Side::cuda, 0.05, 2, 3, 5}, {Side::graphics, 0.05, 2, 3, 5}};
const harness::RoundOptions with_small_loads{.min_time = 0.001, .max_time = 0.01, .loads = small_loads};

Case loaded(Case spec) {
  spec.cuda_ms = 0.05;
  if (harness::route_named(spec.route).takes_drawing_load()) spec.graphics_ms = 0.05;
  return spec;
}

TEST_P(Route, LoadedFramesAreRightInEveryWorkloadThatTakesALoad) {
  for (const harness::WorkloadInfo& workload : harness::workloads()) {
    if (!harness::contains(workload.axes, "cuda-ms")) continue;
    for (const std::string_view method : workload.methods) {
      Case spec = loaded(make_case(workload.name, method));
      expect_conforms(spec, small_loads);
      spec.in_flight = harness::contains(workload.axes, "in-flight") ? 2 : 1;
      spec.hz = 1000;
      expect_conforms(spec, small_loads);
      spec.wait = "cpu";
      expect_conforms(spec, small_loads);
    }
  }
}

TEST_P(Route, EveryOrderIsRightWhereTheFrameStartsWithCuda) {
  for (const harness::WorkloadInfo& workload : harness::workloads()) {
    for (const char* order : {"late", "ahead"}) {
      for (const std::string_view method : workload.methods) {
        Case spec = make_case(workload.name, method);
        spec.acquire = order;
        if (!harness::contains(workload.axes, "acquire")) {
          EXPECT_NE(runner().verify(spec).reason.find("starts with CUDA"), std::string::npos)
              << case_id(spec);
          continue;
        }
        spec = loaded(spec);
        spec.hz = 1000;
        spec.in_flight = method == workload.methods.front() ? 2 : 1;
        expect_conforms(spec, small_loads);
      }
    }
  }
}

TEST_P(Route, OnlyAPacedFrameThatAcquiresAheadHasASwitchInIdleTime) {
  Case spec = loaded(make_case("produce", "surface"));
  for (const char* order : {"late", "early", "ahead"}) {
    for (const double hz : {0, 200}) {
      spec.acquire = order;
      spec.hz = hz;
      if (is_limit(spec)) continue;
      const harness::Round round = runner().run(spec, with_small_loads);
      ASSERT_EQ(name(round.status), "ok") << case_id(spec) << ": " << round.reason;
      if (round.samples.contains("cuda_span_us"))
        EXPECT_EQ(round.samples.contains("idle_switch_us"), spec.acquires_ahead() && spec.is_paced())
            << case_id(spec);
    }
  }
}

TEST_P(Route, UnlikeSurfacesAreRightInOneHandOff) {
  for (const harness::WorkloadInfo& workload : harness::workloads()) {
    for (const std::string_view method : workload.methods) {
      Case spec = make_case(workload.name, method);
      spec.format = Format::rgba16f;
      spec.more_formats = {Format::r32f, Format::r8};
      if (!workload.mixes_formats) {
        EXPECT_EQ(name(runner().verify(spec).status), "unsupported") << case_id(spec);
        continue;
      }
      spec.count = harness::contains(workload.axes, "count") ? 2 : 1;
      expect_conforms(spec);
    }
  }
  Case spec = make_case("produce", "surface");
  spec.more_formats = {Format::rgba32f};
  spec.count = 3;
  EXPECT_EQ(runner().verify(spec).payload_bytes, spec.size.texels() * 3 * (4 + 16));
}

TEST_P(Route, ALoadIsSizedOnceAndThenKept) {
  Case spec = make_case("produce", "surface");
  spec.cuda_ms = 0.05;
  spec.graphics_ms = 0.6;
  const harness::Round round = runner().run(spec, with_small_loads);
  if (harness::route_named(spec.route).needs_dxvk()) {
    EXPECT_EQ(name(round.status), "unsupported");
    EXPECT_TRUE(harness::mentions(round.reason, "leave out --graphics-ms")) << round.reason;
    return;
  }
  ASSERT_EQ(round.loads.size(), 2U) << round.reason;
  EXPECT_EQ(round.loads[0].rows, small_loads[0].rows);
  EXPECT_EQ(round.loads[0].iterations, small_loads[0].iterations);
  EXPECT_EQ(round.loads[1].launches, 2U);
  EXPECT_GT(round.loads[1].measured_ms, 0);
}

TEST_P(Route, APacedFrameHasLatencyAndMissesWhatCannotFit) {
  Case spec = make_case("produce", "surface");
  spec.size = {256, 256};
  spec.hz = 10'000;
  spec.batch = 2;
  const harness::Round round = runner().run(spec, with_small_loads);
  ASSERT_EQ(name(round.status), "ok") << round.reason;
  EXPECT_FALSE(round.samples.contains("frame_us"));
  // The first frame of each batch waits a whole period for the second.
  for (const double latency : round.samples.at("latency_us")) EXPECT_GT(latency, 100);
  EXPECT_GE(round.missed_frames, 0.5);
  EXPECT_LE(round.missed_frames, 1);
  spec.hz = 0;
  EXPECT_FALSE(runner().run(spec, with_small_loads).missed_frames);
}

TEST_P(Route, TurnsHaveGapsOrANoteAndATraceOnThreeTracks) {
  harness::RoundOptions options = with_small_loads;
  options.trace = true;
  const harness::Round round = runner().run(loaded(make_case("produce", "surface")), options);
  ASSERT_EQ(name(round.status), "ok") << round.reason;
  EXPECT_TRUE(round.samples.contains("cuda_span_us") && round.samples.contains("graphics_span_us"));
  EXPECT_EQ(round.samples.contains("to_cuda_us"), round.samples.contains("to_graphics_us"));
  EXPECT_NE(round.samples.contains("to_cuda_us"), harness::mentions(harness::join(round.notes), "gaps"));
  std::set<std::string> tracks;
  for (const harness::TraceSlice& slice : round.trace) tracks.insert(slice.track);
  EXPECT_EQ(tracks, (std::set<std::string>{"CPU", "CUDA", "graphics"}));
}

TEST_P(Route, ARoundThatStopsAsPreciseHasAnIntervalAndASlowPaceKeepsToItsTime) {
  const harness::Round steady =
      runner().run(make_case("produce", "surface"), {.min_time = 1e-6, .max_time = 0.2});
  EXPECT_TRUE(steady.stopped_by == "time" ||
              steady.samples.at("frame_us").size() >= harness::samples_for_interval);

  harness::Case slow = make_case("produce", "surface");
  slow.hz = 1;
  slow.batch = 8;
  const harness::Round round = runner().run(slow, {.max_time = 0.01, .rounds = 1});
  ASSERT_EQ(name(round.status), "ok") << round.reason;
  EXPECT_EQ(round.samples.at("latency_us").size(), 1U) << "a second batch is due only after 8 s";
  EXPECT_GT(round.samples.at("latency_us").front(), 7e6);
}

}  // namespace
}  // namespace interopbench::conformance
