#include <malloc.h>

#include <thread>

#include "watch/tracer/event_buffer.hpp"
#include "watch/watching.hpp"

namespace interopbench::harness::watch {
namespace {

constexpr double two_switches_us = 2 * MadeUpProgram::switch_us;

TEST_F(Watching, AHealthyFrameHasItsPartsAndOpensWithItsCost) {
  healthy_frames(200);
  EXPECT_EQ(analysed().limit, "gpu");
  EXPECT_EQ(result.all_frames, 200U);
  EXPECT_EQ(result.phase.hz, 0);
  EXPECT_NEAR(parts.cuda, 1000, 1);
  EXPECT_NEAR(parts.graphics, 2000, 1);
  EXPECT_NEAR(parts.gaps, two_switches_us, 10);
  EXPECT_EQ(codes(), Lines{});
  EXPECT_EQ(result.summary.at(0), "Sharing costs 0.32 ms of this 3.33 ms frame, which is 10%.");
  EXPECT_MENTIONS(summary(), "1 hand-off of 1 surface: 1920x1080 rgba16f texture2d");
}

TEST_F(Watching, TheWaitForTheNextFrameIsNoLoss) {
  healthy_frames(200, 144);
  EXPECT_EQ(analysed().limit, "pace");
  EXPECT_NEAR(result.phase.hz, 144, 0.1);
  EXPECT_NEAR(parts.sharing(), two_switches_us, 10);
  EXPECT_MENTIONS(summary(), "latency and headroom, not frame rate");
}

TEST_F(Watching, TheCpusOwnWorkWhileMappedIsIdleTime) {
  share(1);
  program.frames(50, [&](int) {
    program.acquire({1});
    program.compute(5000);
    program.run(100);
    program.release({1});
    program.draw(500);
    program.finish();
  });
  EXPECT_EQ(analysed().limit, "cpu");
  EXPECT_NEAR(parts.idle, 5000, 20);
  EXPECT_NEAR(parts.gaps, two_switches_us, 10);
}

TEST_F(Watching, ACpuThatRunsAheadDoesNotShortenTheFrame) {
  share(1);
  program.frames(50, [&](int) {
    program.hand_off(1, 1000, 20);
    program.flush();
  });
  EXPECT_NEAR(analysed().frame_us, 1020 + two_switches_us, 1);
}

TEST_F(Watching, KernelsBeforeTheMapAreCudasAndMakeItLate) {
  share(1);
  program.frames(50, [&](int) {
    program.run(2000, 2);
    program.hand_off(1, 20, 170);
    program.present();
    program.finish();
  });
  analysed();
  EXPECT_NEAR(parts.cuda, 2020, 1);
  EXPECT_NEAR(parts.graphics, 170, 1);
  EXPECT_NEAR(parts.gaps, 2 * two_switches_us, 10);
  EXPECT_EQ(codes(), Lines{"late-acquire"});
}

TEST_F(Watching, ThreeWindowsMakeOneFrame) {
  share(16);
  program.frames(60, [&](int) {
    for (std::uint64_t tile = 1; tile <= 16; ++tile) program.hand_off(tile, 5, 1);
    for (const std::uint64_t window : {1, 2, 3}) program.present(window);
  });
  EXPECT_EQ(analysed().per_frame.hand_offs, 16);
  EXPECT_EQ(result.all_frames, 60U);
  EXPECT_EQ(codes(), Lines{"many-hand-offs"});
}

TEST_F(Watching, AWindowThatIsMadeAgainStaysTheMainOne) {
  share(1);
  program.frames(90, [&](int frame) {
    healthy_frame(10 + frame / 20);
    if (frame % 3 == 0) program.present(1);
  });
  analysed();
  EXPECT_EQ(result.all_frames, 90U);
}

TEST_F(Watching, PhasesAreKeptApartAndAFaultInTheLesserIsStillFound) {
  share(64);
  program.frames(600, [&](int) { healthy_frame(); });
  program.frames(30, [&](int) {
    for (std::uint64_t tile = 1; tile <= 64; ++tile) program.hand_off(tile, 5, 1);
    program.present();
    program.finish();
  });
  EXPECT_EQ(analysed().per_frame.surfaces, 1);
  ASSERT_EQ(result.other_phases.size(), 1U);
  EXPECT_EQ(result.other_phases[0].per_frame.hand_offs, 64);
  EXPECT_EQ(result.other_phases[0].frames, 30U);
  EXPECT_EQ(codes(), Lines{"many-hand-offs"});
}

TEST_F(Watching, CopiesAtTheStartAreNotTheFrames) {
  for (int copy = 0; copy < 5; ++copy) program.copy_to_host(700, 4'000'000);
  program.frames(229, [&](int) {
    program.draw(400);
    program.present();
  });
  EXPECT_EQ(analysed().frames_from, "presents");
  EXPECT_EQ(result.all_frames, 229U);
  EXPECT_MENTIONS(summary(), "no sharing to judge");
  EXPECT_OMITS(summary(), "None of the known faults");
}

class WithAndWithoutPresents : public Watching, public testing::WithParamInterface<bool> {
 protected:
  void end_frame() { GetParam() ? program.present() : program.flush(); }
};
INSTANTIATE_TEST_SUITE_P(, WithAndWithoutPresents, testing::Bool());

TEST_P(WithAndWithoutPresents, SixtyFourMapsAreOneFrame) {
  share(64);
  program.frames(40, [&](int) {
    for (std::uint64_t tile = 1; tile <= 64; ++tile) program.hand_off(tile, 5, tile == 64 ? 2000 : 1);
    end_frame();
  });
  EXPECT_EQ(analysed().frames_from, GetParam() ? "presents" : "hand-offs");
  ASSERT_EQ(codes(), Lines{"many-hand-offs"});
  EXPECT_NEAR(result.phase.findings[0].ms_per_frame, 64 * 0.32, 0.1);
}

TEST_P(WithAndWithoutPresents, ARingIsNotManyHandOffs) {
  share(4);
  program.frames(200, [&](int frame) {
    program.hand_off(1 + frame % 4, 100, 500);
    end_frame();
  });
  EXPECT_EQ(analysed().per_frame.hand_offs, 1);
  EXPECT_NEAR(static_cast<double>(result.all_frames), 200, 1);
  EXPECT_EQ(codes(), Lines{});
}

TEST_P(WithAndWithoutPresents, UnlikeHandOffsOfOneSurfaceAreOneFrameAndMayAllBeNeeded) {
  share(1);
  program.frames(50, [&](int) {
    for (std::uint64_t pass = 0; pass < 4; ++pass) {
      program.acquire({1});
      program.run(500, pass);
      program.release({1});
      program.draw(500);
    }
    end_frame();
  });
  EXPECT_EQ(analysed().per_frame.hand_offs, 4);
  EXPECT_EQ(result.phase.per_frame.surfaces, 1);
  EXPECT_EQ(codes(), Lines{});
}

TEST_F(Watching, RegisteringInEveryFrameIsFoundAndIsNoDrawing) {
  program.frames(100, [&](int frame) {
    program.share(100 + frame, 1, 700);
    program.hand_off(100 + frame, 10, 10);
    program.finish();
    program.unshare(100 + frame);
  });
  EXPECT_EQ(analysed().per_frame.registrations, 1);
  ASSERT_EQ(codes(), Lines{"register-every-frame"});
  EXPECT_NEAR(result.phase.findings[0].ms_per_frame, 0.8, 0.01);
  EXPECT_NEAR(parts.graphics, 10, 1);
}

TEST_F(Watching, RegistrationsThatAreNeverUndoneAreALeak) {
  program.frames(100, [&](int frame) {
    program.share(100 + frame, 1, 700);
    program.hand_off(100 + frame, 10, 10);
    program.finish();
  });
  analysed();
  EXPECT_EQ(codes(), (Lines{"register-every-frame", "leak"}));
}

TEST_F(Watching, AResizeNowAndThenIsNoFault) {
  program.frames(200, [&](int frame) {
    if (frame % 20 == 0) program.share(1, 1);
    healthy_frame();
  });
  analysed();
  EXPECT_EQ(codes(), Lines{});
}

TEST_F(Watching, ACopyIsFoundOnlyIfItsArrayIsSharedAndItTakesLong) {
  for (const auto& [array, us] : {std::pair(1, 81), {1, 10}, {2, 81}}) {
    Observer other;
    MadeUpProgram copier(other);
    copier.share(1, 1);
    copier.frames(50, [&](int) {
      copier.acquire({1});
      copier.copy_to_array(array, us, 33'000'000);
      copier.release({1});
      copier.present();
    });
    EXPECT_EQ(codes_of(result_from(other)), array == 1 && us == 81 ? Lines{"memcpy-to-array"} : Lines{});
  }
}

TEST_F(Watching, AnArrayThatIsWrittenUnmappedIsNamed) {
  share(1);
  program.acquire({1});
  program.release({1});
  program.frames(50, [&](int) {
    program.copy_to_array(1, 10, 3'100'000);
    program.present();
  });
  EXPECT_NE(analysed().untimed, "");
  ASSERT_EQ(codes(), Lines{"unmapped-array"});
  EXPECT_MENTIONS(result.phase.findings[0].evidence, "3.1 MB a frame");
}

TEST_F(Watching, BothHalvesOfATripThroughTheHostCountWhateverElseIsShared) {
  share(1);
  program.frames(50, [&](int) {
    program.hand_off(1, 1000, 0);
    program.copy_to_host(700, 4'000'000);
    program.upload(2000, 1000, 1000);
    program.present();
    program.finish();
  });
  analysed();
  EXPECT_EQ(codes(), Lines{"host-round-trip"});
  EXPECT_NEAR(parts.host_copies, 700 + 2000 + 200, 20);
}

TEST_F(Watching, QueuedWorkThatDoesNotRunIsADisturbanceAndNoCleanBill) {
  share(1);
  program.frames(50, [&](int) {
    program.acquire({1});
    program.run(500);
    program.pause_gpu(2100);
    program.run(500, 2);
    program.release({1});
    program.draw(100);
    program.finish();
  });
  analysed();
  EXPECT_MENTIONS(summary(), "The GPU may be disturbed: for 2.10 ms a frame");
  EXPECT_OMITS(summary(), "None of the known faults");
}

TEST_F(Watching, WorkThatNeverArrivedIsNotTakenForAGap) {
  program.loses_work = true;
  healthy_frames(50);
  EXPECT_EQ(analysed().per_frame.hand_offs, 1);
  EXPECT_MENTIONS(join(result.notes), "no kernel times");
  EXPECT_MENTIONS(result.summary.at(0), "could not be timed");
}

TEST_F(Watching, AProgramWithNoFramesHasNothingToJudge) {
  program.frames(100, [&](int) { program.run(10); });
  EXPECT_EQ(analysed().frames, 0U);
  EXPECT_MENTIONS(result.summary.at(0), "There is nothing to judge");
}

TEST_F(Watching, CorrelationNumbersMayWrap) {
  program.correlation = UINT32_MAX - 20;
  healthy_frames(300);
  analysed();
  EXPECT_NEAR(parts.cuda, 1000, 1);
}

TEST_F(Watching, TheProcessThatHandsOffIsChosenAmongMany) {
  healthy_frames(50);
  for (std::uint32_t number = 2; number < 100; ++number) {
    MadeUpProgram loader(observer, number);
    loader.frames(500, [&](int) { loader.run(10); });
  }
  analysed();
  EXPECT_EQ(result.all_frames, 50U);
}

TEST_F(Watching, OnlyInteropsOwnFailuresAreFindings) {
  for (const std::string_view function :
       {"cudaGLGetDevices", "cudaMemcpy3D", "cudaGraphicsResourceGetMappedPointer"})
    program.send(tracer::CallFailed{function, 211});
  analysed();
  EXPECT_EQ(codes(), Lines{"failed-call"});
}

TEST_F(Watching, AFailedRegistrationGetsItsCauseAndShowsThatOpenGlWasUsed) {
  constexpr std::string_view function = "cudaGraphicsGLRegisterImage";
  program.send(tracer::CallFailed{function, 999, true});
  program.send(tracer::CallFailed{function, 999, true, true, false, std::string_view("llvmpipe \x1b[2J")});
  analysed();
  EXPECT_EQ(result.api, "gl");
  EXPECT_EQ(codes(), (Lines{"failed-call", "failed-call"}));
  for (const char* words :
       {"No OpenGL context was current", "is on llvmpipe ?[2J", "__NV_PRIME_RENDER_OFFLOAD=1"})
    EXPECT_MENTIONS(watch_text(result), words);
}

TEST_F(Watching, AFramesStepsStartAfterItsPauseAndKeepItsOrder) {
  share(1);
  program.acquire({1});
  program.frames(
      50,
      [&](int) {
        program.run(1000);
        program.copy_to_array(1, 30, 16'588'800);
        program.release({1});
        program.draw(200);
        program.present();
        program.finish();
        program.acquire({1});
      },
      144);
  analysed();
  EXPECT_EQ(steps_of(result), "acquire cuda copy release draw present wait-for-graphics acquire-ahead");
  EXPECT_EQ(std::tuple(result.frame->route, result.frame->hz), std::tuple("gl/register", 144));
  EXPECT_NEAR(result.frame->total_ms(Action::cuda), 1, 0.001);
  EXPECT_LT(result.frame->total_ms(Action::cpu), 0.02);
  EXPECT_NEAR(result.frame->watched->busy_ms, 1.23 + two_switches_us / 1000, 0.03);
}

TEST_F(Watching, ATripThroughTheHostIsAReadbackAndAnUpload) {
  program.frames(50, [&](int) {
    program.run(1000);
    program.copy_to_host(700, 4'000'000);
    program.upload(2000, 1000, 1000);
    program.draw(100);
    program.present();
    program.finish();
  });
  analysed();
  EXPECT_EQ(steps_of(result), "cuda readback upload draw present wait-for-graphics");
  EXPECT_EQ(result.frame->route, "gl/staged");
  EXPECT_NEAR(result.frame->total_ms(Action::readback), 0.7, 0.001);
}

TEST_F(Watching, StreamsOrThreadsThatOverlapAreRefusedByName) {
  for (const std::string_view kind : {"CUDA streams", "threads"}) {
    Observer other;
    MadeUpProgram busy(other);
    busy.share(1, 1);
    busy.frames(50, [&](int) {
      busy.acquire({1});
      busy.stream = 1;
      busy.run(1000);
      busy.stream = 2;
      if (kind == "CUDA streams") busy.pause_gpu(-900);
      busy.run(1000, 2);
      busy.release({1});
      busy.present();
      if (kind == "threads") busy.wait_on_another_thread(1000);
      busy.finish();
    });
    const WatchResult seen = result_from(other);
    EXPECT_FALSE(seen.frame.has_value());
    EXPECT_MENTIONS(watch_text(seen), kind);
  }
}

#ifndef INTEROPBENCH_SANITIZED
TEST_F(Watching, TenTimesTheFramesTakeTheSameMemoryEvenIfTheyLeak) {
  std::uint64_t handle = 0;
  const auto peak_bytes = [&](int frames) {
    std::size_t peak = 0;
    program.frames(frames, [&](int frame) {
      program.share(++handle, 1);
      program.hand_off(handle, 10, 10);
      program.present();
      if (frame % 500 == 0) peak = std::max(peak, ::mallinfo2().uordblks + ::mallinfo2().hblkhd);
    });
    return static_cast<double>(peak);
  };
  const double few = peak_bytes(25'000);
  EXPECT_LT(peak_bytes(250'000), 1.05 * few);
}
#endif

TEST(EventBuffer, ManyWritersLoseOnlyWhatIsCounted) {
  constexpr std::uint32_t each = 50'000;
  const auto buffer = std::make_unique<tracer::EventBuffer>();
  std::vector<std::jthread> writers(4);
  for (std::uint32_t writer = 0; writer < writers.size(); ++writer) {
    writers[writer] = std::jthread([&buffer, writer] {
      for (std::uint32_t i = 1; i <= each; ++i) buffer->write({writer, i, tracer::Listed{i}});
    });
  }
  std::array<std::uint32_t, 4> last{};
  for (std::uint64_t read = 0; read + buffer->dropped < 4 * std::uint64_t{each};) {
    tracer::Event event;
    if (!buffer->read(event)) continue;
    ++read;
    ASSERT_EQ(std::get<tracer::Listed>(event.payload).handle, event.thread);
    ASSERT_GT(event.thread, std::exchange(last.at(event.process), event.thread));
  }
}

}  // namespace
}  // namespace interopbench::harness::watch
