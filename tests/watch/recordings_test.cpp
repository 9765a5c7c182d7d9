// Recordings of the programs in tests/gpu/watched on an H200, held against what those programs do.

#include "watch/recording.hpp"
#include "watch/watching.hpp"

namespace interopbench::harness::watch {
namespace {

constexpr double frames = 24;

WatchResult judged(const std::string& name) {
  Observer observer;
  std::ifstream file(std::filesystem::path(INTEROPBENCH_RECORDINGS) / (name + ".events"), std::ios::binary);
  tracer::read_recording(file, [&](const tracer::Event& event) { observer.add(event); });
  return result_from(observer);
}

TEST(Recordings, EachHasItsFramesHandOffsSurfacesPaceAndFindings) {
  struct Truth {
    std::string name;
    double hand_offs;
    double surfaces;
    Lines findings;
    double hz = 0;
  };
  for (const Truth& truth :
       std::vector<Truth>{{"gl_healthy", 1, 1, {}},
                          {"gl_stall", 1, 1, {"stall"}, 142},
                          {"gl_register-every-frame", 1, 1, {"register-every-frame"}},
                          {"gl_memcpy-to-array", 1, 1, {"memcpy-to-array"}},
                          {"gl_failed-call", 1, 1, {"failed-call"}},
                          {"vulkan_healthy", 1, 1, {}},
                          {"vulkan_stall", 1, 1, {"stall"}, 142},
                          {"vulkan_register-every-frame", 1, 1, {"register-every-frame"}},
                          {"vulkan_both-ways", 2, 1, {}},
                          {"viewer", 1, 1, {"late-acquire"}},
                          {"viewer_hz-144", 1, 1, {"late-acquire"}, 144},
                          {"viewer_hz-100_pace-sleep", 1, 1, {"late-acquire"}, 100},
                          {"viewer_order-ahead_wait-cpu_hz-144", 1, 1, {}, 144},
                          {"viewer_host-bytes_also_shares-1", 1, 1, {"host-round-trip"}},
                          {"viewer_order-never", 0, 1, {"unmapped-array"}},
                          {"viewer_windows-3_register-each", 1, 1, {"register-every-frame", "late-acquire"}},
                          {"cameras_windows-0", 16, 16, {"many-hand-offs"}},
                          {"solver_windows-0", 4, 4, {"many-hand-offs", "late-acquire"}},
                          {"particles", 11, 5, {"many-hand-offs", "late-acquire"}}}) {
    SCOPED_TRACE(truth.name);
    const WatchResult result = judged(truth.name);
    EXPECT_NEAR(static_cast<double>(result.all_frames), frames, 1);
    EXPECT_EQ(result.phase.per_frame.hand_offs, truth.hand_offs);
    EXPECT_EQ(result.phase.per_frame.surfaces, truth.surfaces);
    EXPECT_NEAR(result.phase.hz, truth.hz, 0.02 * truth.hz);
    EXPECT_EQ(codes_of(result), truth.findings);
    EXPECT_EQ(result.disturbance, "");
    EXPECT_EQ(result.frame.has_value(), truth.hand_offs > 0) << result.why_no_frame;
  }
}

/// Alone, the network and its copy took 1365 microseconds, and the draw 149.
TEST(Recordings, TheViewersTwoSidesAreWhatTheyTakeAloneAtAnyPace) {
  for (const char* name :
       {"viewer", "viewer_hz-144", "viewer_hz-100_pace-sleep", "viewer_host-bytes_also_shares-1"}) {
    const Parts parts = judged(name).phase.parts_us;
    EXPECT_NEAR(parts.cuda, 1365, 136) << name;
    EXPECT_NEAR(parts.graphics, 149, 15) << name;
  }
}

TEST(Recordings, AQueueWithNoTimestampsIsNotTimedAndGetsNoCleanBill) {
  const WatchResult result = judged("vulkan_unstamped");
  EXPECT_MENTIONS(result.summary.at(0), "could not be timed");
  EXPECT_OMITS(join(result.summary), "None of the known faults");
  EXPECT_FALSE(result.frame.has_value());
}

TEST(Recordings, TheStepsAreTheProgramsOwn) {
  EXPECT_EQ(steps_of(judged("viewer")), "cuda acquire copy release draw present wait-for-graphics");
  EXPECT_TRUE(steps_of(judged("viewer_order-ahead_wait-cpu_hz-144"))
                  .ends_with("copy wait-for-cuda release draw present wait-for-graphics acquire-ahead"));
  const std::string cameras = steps_of(judged("cameras_windows-0"));
  EXPECT_TRUE(cameras.starts_with("draw acquire copy release draw acquire") &&
              cameras.ends_with("cuda wait-for-cuda"))
      << cameras;
  EXPECT_TRUE(judged("viewer").frame->precompiled);
  EXPECT_FALSE(judged("gl_healthy").frame->precompiled);
}

}  // namespace
}  // namespace interopbench::harness::watch
