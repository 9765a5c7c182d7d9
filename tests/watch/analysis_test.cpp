#include <malloc.h>

#include <thread>

#include "advice/ways.hpp"
#include "cli/input/command_line.hpp"
#include "harness/support.hpp"
#include "watch/made_up_program.hpp"
#include "watch/summary.hpp"
#include "watch/tracer/event_buffer.hpp"

namespace interopbench::harness::watch {
namespace {

using tracer::Copy;

class Watching : public testing::Test {
 protected:
  const WatchResult& analysed() {
    observer.finish();
    return result = analyse(observer, {}, 0);
  }
  [[nodiscard]] double us(const char* metric) const { return result.median_us(metric).value_or(-1); }
  [[nodiscard]] Lines codes() const {
    Lines found;
    for (const WatchFinding& finding : result.findings) found.push_back(finding.code);
    return found;
  }
  /// It must be a command that `advise` takes.
  [[nodiscard]] std::string advised_case() const {
    return case_id(candidates_for_today(parse_command_line(result.advise, "").selection).at(0));
  }
  void healthy_frames(int count, double hz = 0) {
    program.share(1, 1);
    program.frames(
        count,
        [&](int) {
          program.hand_off(1, 1000, 2000);
          program.present();
        },
        hz);
  }
  void share(std::uint64_t count) {
    for (std::uint64_t handle = 1; handle <= count; ++handle) program.share(handle, handle);
  }

  Observer observer;
  MadeUpProgram program{observer};
  WatchResult result;
};

class OnEachApi : public Watching, public testing::WithParamInterface<Api> {
 protected:
  OnEachApi() { program.api = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(, OnEachApi, testing::Values(Api::gl, Api::vulkan));

TEST_P(OnEachApi, AHealthyFrameHasItsGapsAndSpansAndNoFinding) {
  healthy_frames(500, 144);
  EXPECT_EQ(analysed().frames, 497U);
  EXPECT_EQ(codes(), Lines{});
  EXPECT_EQ(result.per_frame.hand_offs, 1);
  EXPECT_EQ(result.start_up.registrations, 1);
  EXPECT_NEAR(us("cuda_span_us"), 1000, 1);
  EXPECT_NEAR(us("to_graphics_us"), MadeUpProgram::to_graphics_us, 1);
  if (GetParam() == Api::gl) EXPECT_NEAR(us("to_cuda_us"), MadeUpProgram::to_cuda_us, 1);
  // The wait for the next frame is no loss.
  EXPECT_LT(us("gaps_us"), 330);
  EXPECT_EQ(advised_case(),
            fmt::format("produce/surface/{}/texture2d/rgba16f/1920x1080/cuda-ms=1/graphics-ms=2/hz=144",
                        GetParam() == Api::gl ? "gl/register" : "vulkan/timeline"));
}

TEST_P(OnEachApi, FlatOutThereIsNoRateToAdviseOn) {
  healthy_frames(200);
  analysed();
  EXPECT_NEAR(us("frame_us"), 3320, 1);
  EXPECT_NEAR(us("graphics_span_us"), 2000, 1);
  EXPECT_NEAR(us("to_cuda_us"), MadeUpProgram::to_cuda_us, 1);
  EXPECT_TRUE(advised_case().ends_with("/graphics-ms=2"));
}

TEST_P(OnEachApi, SharingInEveryFrameIsFound) {
  program.frames(100, [&](int frame) {
    program.share(100 + frame, 1, 700);
    program.hand_off(100 + frame, 10, 10);
    program.unshare(100 + frame);
  });
  analysed();
  ASSERT_EQ(codes(), Lines{"register-every-frame"});
  EXPECT_EQ(result.findings[0].ms_per_frame, 0.8);
  EXPECT_EQ(result.per_frame.registrations, 1);
}

TEST_F(Watching, WorkOutsideTheTurnIsNamed) {
  program.frames(100, [&](int) {
    program.run(1000);
    program.hand_off(1, 20, 10);
  });
  analysed();
  EXPECT_MENTIONS(join(result.notes), "1.00 ms a frame outside its turn");
}

TEST_F(Watching, ACpuThatRunsAheadDoesNotShortenTheFrame) {
  share(1);
  program.frames(1, [&](int) {
    for (int frame = 0; frame < 50; ++frame) program.hand_off(1, 1000, 20);
  });
  analysed();
  EXPECT_NEAR(us("frame_us"), 1340, 1);
}

TEST_F(Watching, ALongKernelOnAnotherStreamDoesNotLengthenTheFrame) {
  share(1);
  program.frames(
      120,
      [&](int frame) {
        program.hand_off(1, 100, 20);
        if (frame % 6 == 0) program.run_beside(0, 99'000);
      },
      60);
  analysed();
  EXPECT_NEAR(us("frame_us"), 16'667, 1);
}

TEST_F(Watching, WithoutPresentsDrawingIsNotTakenForAPace) {
  share(1);
  program.frames(100, [&](int) {
    program.hand_off(1, 4000, 4000);
    program.wait_for_gpu();
  });
  analysed();
  EXPECT_TRUE(advised_case().ends_with("/cuda-ms=4")) << advised_case();
}

TEST_F(Watching, AResizeNowAndThenIsNoFault) {
  program.frames(200, [&](int frame) {
    if (frame % 20 == 0) program.share(1, 1);
    program.hand_off(1, 10, 10);
  });
  analysed();
  EXPECT_EQ(codes(), Lines{});
}

TEST_F(Watching, ClocksThatAreNotTiedGiveTheSumAlone) {
  for (const auto& [error, doubt] : {std::pair(1800.0, std::optional(2.0)), {30, 40}, {0, std::nullopt}}) {
    observer = {};
    MadeUpProgram loose(observer);
    loose.tie_error_us = error;
    loose.tie_doubt_us = doubt;
    loose.frames(100, [&](int) { loose.hand_off(1, 1000, 2000); });
    analysed();
    EXPECT_NEAR(us("gaps_us"), 320, 1);
    EXPECT_EQ(us("to_cuda_us"), -1);
    EXPECT_MENTIONS(join(result.notes), "only the sum");
  }
}

TEST_F(Watching, WithNoTieAPacedProgramsWaitIsNoGap) {
  program.api = Api::vulkan;
  program.tie_doubt_us = 150;
  healthy_frames(100, 60);
  analysed();
  EXPECT_EQ(us("gaps_us"), -1);
  EXPECT_MENTIONS(join(result.notes), "not judged");
}

TEST_F(Watching, AnUploadIsNotTakenForTheBatchThatWaitsForCuda) {
  program.api = Api::vulkan;
  share(1);
  program.frames(
      100,
      [&](int) {
        program.acquire(1);
        program.run(1000);
        program.release(1);
        program.upload(10);
        program.draw(500);
        program.present();
      },
      60);
  analysed();
  EXPECT_NEAR(us("to_graphics_us"), MadeUpProgram::to_graphics_us, 1);
}

TEST_F(Watching, PassesThatTakeTurnsOnOneSurfaceCannotBeOneHandOff) {
  share(1);
  program.frames(50, [&](int) {
    for (int pass = 0; pass < 4; ++pass) program.hand_off(1, 500, 500);
    program.present();
  });
  EXPECT_EQ(analysed().per_frame.hand_offs, 4);
  EXPECT_EQ(codes(), Lines{});
}

TEST_F(Watching, OnlyInteropsOwnFailuresAreFindingsAndAPlainErrorKeepsItsCause) {
  for (const char* function : {"cudaGLGetDevices", "cudaMemcpy3D", "cudaGraphicsResourceGetMappedPointer"}) {
    Event failed{.kind = Kind::failed_call, .api = Api::gl, .count = 211};
    failed.set_text(function);
    program.send(failed);
  }
  EXPECT_OMITS(watch_text(analysed()), "No OpenGL context");
  EXPECT_EQ(codes(), Lines{"failed-call"});
}

class WithAndWithoutPresents : public Watching, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(, WithAndWithoutPresents, testing::Bool());

TEST_P(WithAndWithoutPresents, SixtyFourMapsAreOneFrameAndTheirSavingIsEstimated) {
  share(64);
  program.frames(40, [&](int) {
    for (std::uint64_t tile = 1; tile <= 64; ++tile) program.hand_off(tile, 5, tile == 64 ? 2000 : 1);
    if (GetParam()) program.present();
  });
  analysed();
  ASSERT_EQ(codes(), Lines{"many-hand-offs"});
  EXPECT_EQ(result.frames_from, GetParam() ? "presents" : "hand-offs");
  EXPECT_EQ(result.findings[0].evidence, "64 hand-offs a frame cost you 20.48 of your 22.86 ms.");
  EXPECT_NEAR(result.findings[0].estimated_saving_ms.value_or(0), 63 * 0.32, 0.01);
  EXPECT_MENTIONS(watch_text(result), "Estimated saving");
  EXPECT_MENTIONS(advised_case(), "/count=64");
}

TEST_P(WithAndWithoutPresents, ARingIsNotManyHandOffs) {
  share(4);
  program.frames(203, [&](int frame) {
    program.hand_off(1 + frame % 4, 100, 500);
    if (GetParam()) program.present();
  });
  EXPECT_NEAR(static_cast<double>(analysed().frames), 200, 8);
  EXPECT_EQ(result.per_frame.hand_offs, 1);
  EXPECT_EQ(codes(), Lines{});
}

TEST_F(Watching, TwoHandOffsWithDrawingBetweenThemMayBothBeNeeded) {
  share(2);
  program.frames(50, [&](int) {
    program.hand_off(1, 100, 500);
    program.hand_off(2, 100, 500);
    program.present();
  });
  EXPECT_EQ(analysed().per_frame.hand_offs, 2);
  EXPECT_EQ(codes(), Lines{});
}

TEST_F(Watching, AMemcpyIntoTheArrayIsFound) {
  share(1);
  program.frames(50, [&](int) {
    program.acquire(1);
    program.run(500);
    program.run(81, 0, Copy::to_array, 33'000'000);
    program.release(1);
    program.draw(10);
  });
  analysed();
  ASSERT_EQ(codes(), Lines{"memcpy-to-array"});
  EXPECT_EQ(advised_case(), "produce/memcpy/gl/register/texture2d/rgba16f/1920x1080/cuda-ms=0.5");
}

TEST_F(Watching, AStallIsFoundBetweenKernelsAndInsideOneButNotWhereTheCpuIsLate) {
  for (const std::string_view where : {"between", "inside", "cpu", "nowhere"}) {
    observer = {};
    MadeUpProgram paced(observer);
    paced.frames(
        50,
        [&](int) {
          paced.acquire(1);
          for (int kernel = 0; kernel < 16; ++kernel) {
            if (kernel == 8 && where == "between") paced.pause_gpu(360);
            if (kernel == 8 && where == "cpu") paced.sleep(2600);
            paced.run(kernel == 8 && where == "inside" ? 610 : 250);
          }
          paced.run(700, 2);
          paced.release(1);
          paced.draw(1000);
        },
        120);
    analysed();
    const bool stalls = where == "between" || where == "inside";
    ASSERT_EQ(codes(), stalls ? Lines{"stall"} : Lines{}) << where;
    if (!stalls) continue;
    EXPECT_EQ(result.findings[0].ms_per_frame, 0.36);
    EXPECT_MENTIONS(join(result.advise, " "), "--cuda-ms 4.7 --hz 120") << where;
  }
}

TEST_F(Watching, AFrameThroughTheHostIsFoundOnlyBesideGraphics) {
  for (const bool draws : {true, false}) {
    observer = {};
    MadeUpProgram copier(observer);
    if (draws) copier.send({.kind = Kind::graphics_seen, .api = Api::gl});
    copier.frames(50, [&](int) {
      copier.run(1000);
      copier.run(700, 0, Copy::to_host, 4'000'000);
      copier.run(2, 0, Copy::from_host, 64);
    });
    EXPECT_EQ(analysed().api, draws ? "gl" : "none");
    EXPECT_EQ(codes(), draws ? Lines{"host-round-trip"} : Lines{});
    if (draws) EXPECT_EQ(advised_case(), "produce/surface/gl/staged/texture2d/rgba8/1000x1000/cuda-ms=1");
  }
}

TEST_F(Watching, WorkBeforeTheMapOrOnAnotherStreamIsNoGap) {
  share(1);
  program.frames(50, [&](int) {
    program.acquire(1);
    program.run_beside(-MadeUpProgram::to_cuda_us - 50, 50 + 20);
    program.run(100);
    program.release(1);
    program.draw(500);
  });
  analysed();
  EXPECT_NEAR(us("cuda_span_us"), 100, 1);
  EXPECT_NEAR(us("to_cuda_us"), MadeUpProgram::to_cuda_us - 20, 1);
}

TEST_F(Watching, TheCpusOwnWorkWhileMappedIsNoGap) {
  share(1);
  program.frames(50, [&](int) {
    program.acquire(1);
    program.sleep(5000);
    program.run(100);
    program.release(1);
    program.draw(500);
    program.wait_for_gpu();
  });
  analysed();
  EXPECT_LT(us("gaps_us"), 330);
}

TEST_F(Watching, WorkThatNeverArrivedIsNotTakenForAGap) {
  program.loses_work = true;
  healthy_frames(50);
  EXPECT_EQ(analysed().per_frame.hand_offs, 1);
  EXPECT_MENTIONS(join(result.notes), "no kernel times");
  EXPECT_EQ(us("gaps_us"), -1);
}

TEST_F(Watching, CorrelationNumbersMayWrap) {
  program.correlation = UINT32_MAX - 20;
  healthy_frames(300);
  analysed();
  EXPECT_NEAR(us("gaps_us"), 320, 1);
}

TEST_F(Watching, TheProcessThatHandsOffIsChosenAmongMany) {
  healthy_frames(50);
  for (std::uint32_t number = 2; number < 100; ++number) {
    MadeUpProgram loader(observer, number);
    loader.frames(500, [&](int) { loader.run(10); });
  }
  EXPECT_EQ(analysed().frames, 47U);
}

TEST_F(Watching, AFailedCallGetsItsCause) {
  Event failed{.kind = Kind::failed_call, .api = Api::gl, .count = 999};
  failed.set_text("cudaGraphicsGLRegisterImage");
  program.send(failed);
  Event renderer{.kind = Kind::renderer};
  renderer.set_text("llvmpipe \x1b[2J");
  program.send(renderer);
  failed.context = 7;
  program.send(failed);
  const std::string text = watch_text(analysed());
  EXPECT_EQ(codes(), (Lines{"failed-call", "failed-call"}));
  for (const char* words :
       {"No OpenGL context was current", "is on llvmpipe ?[2J", "__NV_PRIME_RENDER_OFFLOAD=1"})
    EXPECT_MENTIONS(text, words);
}

#ifndef INTEROPBENCH_SANITIZED
TEST_F(Watching, TenTimesTheFramesTakeTheSameMemory) {
  healthy_frames(3000);
  const std::size_t before = ::mallinfo2().uordblks;
  healthy_frames(30'000);
  EXPECT_LT(::mallinfo2().uordblks, before + 50'000);
}
#endif

TEST(EventBuffer, ManyWritersLoseOnlyWhatIsCounted) {
  constexpr std::uint32_t each = 50'000;
  const auto buffer = std::make_unique<tracer::EventBuffer>();
  std::vector<std::jthread> writers(4);
  for (std::uint32_t writer = 0; writer < writers.size(); ++writer) {
    writers[writer] = std::jthread([&buffer, writer] {
      for (std::uint32_t i = 1; i <= each; ++i) buffer->write({.process = writer, .count = i, .key = i});
    });
  }
  std::array<std::uint32_t, 4> last{};
  for (std::uint64_t read = 0; read + buffer->dropped < 4 * std::uint64_t{each};) {
    Event event;
    if (!buffer->read(event)) continue;
    ++read;
    ASSERT_EQ(event.key, event.count);
    ASSERT_GT(event.count, std::exchange(last.at(event.process), event.count));
  }
}

TEST(Recordings, EachShowsTheFaultInItsName) {
  const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(INTEROPBENCH_RECORDINGS),
                                                 {});
  ASSERT_FALSE(files.empty()) << "tests/gpu/watched/targets.py makes the recordings, on a GPU";
  for (const std::filesystem::path& path : files) {
    Observer observer;
    std::ifstream file(path, std::ios::binary);
    for (Event event; file.read(reinterpret_cast<char*>(&event), sizeof event);) observer.add(event);
    observer.finish();
    Lines found;
    for (const WatchFinding& finding : analyse(observer, {}, 0).findings) found.push_back(finding.code);
    const std::string fault = path.stem().extension().string().substr(1);
    EXPECT_EQ(found, fault == "healthy" ? Lines{} : Lines{fault}) << path;
  }
}

}  // namespace
}  // namespace interopbench::harness::watch
