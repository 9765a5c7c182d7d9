#include "fake_worker.hpp"
#include "support.hpp"
#include "workers/schedule.hpp"

namespace interopbench::harness {
namespace {

class Supervising : public testing::Test {
 protected:
  Supervising() { scratch.install_fake_backends(); }

  /// The short timeouts are only for tests that wait for one.
  void run(const std::vector<Case>& specs, std::uint32_t rounds, Supervisor::Timeouts timeouts = {120, 120}) {
    Supervisor supervisor({scratch / "interopbench", ""}, timeouts);
    supervisor.find_gpu(0, {"gl/register", "vulkan/timeline"});
    result = begin_result({}, {.rounds = rounds}, supervisor.system());
    for (const Case& spec : specs) result.cases.push_back({spec});
    measure_rounds(supervisor, result, {});
  }

  /// The fault costs its own case, once, and a fresh worker takes the next.
  void expect_contained(std::uint32_t fault, Status status, std::string_view reason, double timeout = 120) {
    run({case_of_width(fault), case_of_width(100)}, 2, {timeout, 120});
    EXPECT_EQ(outcome(0).status, status);
    EXPECT_MENTIONS(outcome(0).reason, reason);
    EXPECT_EQ(outcome(1).status, Status::ok);
    EXPECT_EQ(result.cases[0].rounds, 1U);
    EXPECT_EQ(result.cases[1].rounds, 2U);
    EXPECT_EQ(scratch.calls("start").size(), 3U);
  }

  [[nodiscard]] const Round& outcome(std::size_t index) const { return result.cases.at(index).outcome; }

  Scratch scratch;
  Result result;
};

TEST_F(Supervising, BackendsAlternateInFreshWorkersAndVerifyOnce) {
  const Case gl = case_of_width(100);
  const Case vulkan = case_of_width(100, "vulkan/timeline");
  run({vulkan, gl}, 2);
  EXPECT_EQ(scratch.calls(),
            (Lines{"start interopbench-gl", "verify " + case_id(gl), "start interopbench-vulkan",
                   "verify " + case_id(vulkan), "start interopbench-gl", "measure " + case_id(gl),
                   "start interopbench-vulkan", "measure " + case_id(vulkan)}));
  EXPECT_EQ(result.cases[0].metric("frame_us")->p50, 100.5);
  EXPECT_EQ(result.environment.backends.at("vulkan").name, "Fake GPU");
  EXPECT_EQ(result.environment.gpu.sm_clock_mhz, 1980U);
  EXPECT_EQ(result.environment.warnings, Lines{});
}

TEST_F(Supervising, WindowCasesGetAWorkerOfTheirOwn) {
  const Case window = parse_case_id("display/surface/gl/register/texture2d/rgba8/100x1/window");
  const Case external = case_of_width(100, "gl/external");
  run({window, external}, 1);
  EXPECT_EQ(scratch.calls(), (Lines{"start interopbench-gl", "verify " + case_id(external),
                                    "start interopbench-gl", "verify " + case_id(window)}));
}

TEST_F(Supervising, ACrash) { expect_contained(fake::crashes, Status::error, "double free"); }
TEST_F(Supervising, AHang) { expect_contained(fake::hangs, Status::timeout, "no answer in 4 s", 4); }
TEST_F(Supervising, ALostContext) {
  expect_contained(fake::loses_context, Status::error, "the context is lost");
}
TEST_F(Supervising, AFaultBehindASemaphoreIsThatErrorAndNoTimeout) {
  expect_contained(fake::faults_unseen, Status::error, "CUDA gave error 700");
}
TEST_F(Supervising, ANonsenseReply) {
  expect_contained(fake::replies_nonsense, Status::error, "cannot be read");
}

TEST_F(Supervising, WrongDataInALaterRoundTakesAwayTheMetrics) {
  run({case_of_width(fake::wrong_in_second_round)}, 4);
  EXPECT_EQ(outcome(0).status, Status::wrong_data);
  EXPECT_TRUE(result.cases[0].metrics.empty());
  EXPECT_EQ(scratch.calls("start").size(), 2U);
}

TEST_F(Supervising, ADisturbedRoundIsMeasuredAgainAndLeftOut) {
  run({case_of_width(fake::disturbed_at_first), case_of_width(100)}, 3);
  const CaseResult& touched = result.cases[0];
  EXPECT_EQ(std::pair(touched.rounds, touched.disturbed_rounds), std::pair(3U, 1U));
  EXPECT_FALSE(touched.is_disturbed());
  EXPECT_EQ(touched.time()->max, fake::disturbed_at_first + 1);
  EXPECT_EQ(scratch.calls("measure").size(), 5U);
}

TEST_F(Supervising, ADisturbanceThatGoesOnEndsTheRepeats) {
  scratch.write("script", "hold");
  run({case_of_width(fake::always_disturbed)}, 5);
  EXPECT_EQ(outcome(0).disturbed, "gpu");
  EXPECT_EQ(result.cases[0].disturbed_rounds, 8U);
}

TEST_F(Supervising, NoiseOnStandardOutputChangesNothing) {
  run({case_of_width(fake::prints_noise), case_of_width(100)}, 1);
  EXPECT_EQ(result.cases[0].metric("frame_us")->p50, fake::prints_noise + 0.5);
  EXPECT_EQ(result.cases[1].metric("frame_us")->p50, 100.5);
}

TEST_F(Supervising, ADriverThatCrashesWhenAskedLeavesTheStagedRoutes) {
  scratch.write("script", "query-crashes");
  run({case_of_width(100), case_of_width(100, "gl/staged")}, 1);
  EXPECT_EQ(result.environment.compute, "cpu");
  EXPECT_MENTIONS(outcome(0).reason, "Asking CUDA for its devices failed: the worker process died");
  EXPECT_EQ(outcome(1).status, Status::ok);
}

TEST_F(Supervising, ADriverThatHangsWhenAsked) {
  scratch.write("script", "query-hangs");
  run({case_of_width(100)}, 1, {120, 4});
  EXPECT_EQ(outcome(0).status, Status::unavailable);
  EXPECT_MENTIONS(outcome(0).reason, "no answer in 4 s");
}

TEST_F(Supervising, FaultsInNvmlOrTheSurveyCostNoCase) {
  scratch.write("script", "nvml-crashes survey-crashes");
  run({case_of_width(fake::loses_context), case_of_width(100)}, 1);
  EXPECT_EQ(result.environment.compute, "cuda");
  EXPECT_EQ(outcome(0).reason, "the context is lost");
  EXPECT_EQ(outcome(1).status, Status::ok);
}

TEST_F(Supervising, ABackendThatCannotStartIsUnavailableWithItsWords) {
  scratch.write("script", "interopbench-gl-lacks-library");
  run({case_of_width(100), case_of_width(100, "vulkan/timeline"), case_of_width(100, "d3d11/staged")}, 1);
  EXPECT_EQ(outcome(0).status, Status::unavailable);
  EXPECT_MENTIONS(outcome(0).reason, "(exit status 127). It printed: libvulkan.so.1");
  EXPECT_EQ(outcome(1).status, Status::ok);
  EXPECT_MENTIONS(outcome(2).reason, platform::is_windows ? "not beside this program" : "scripts/fetch-dxvk");
}

}  // namespace
}  // namespace interopbench::harness
