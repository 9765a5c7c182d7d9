// Which cause `watch` chooses for a failed call, on made-up recordings.

#include "route/error_causes.hpp"
#include "watch/watching.hpp"

namespace interopbench::harness::watch {
namespace {

using tracer::Flaw;

class Failing : public Watching {
 protected:
  Failing() {
    program.send(tracer::OnDevices{{1}, {1}, context});
    share(2);
    program.acquire({2});
  }

  std::string cause_after(std::string_view function, std::uint32_t code, tracer::Refused given,
                          bool has_context = true) {
    program.send(given);
    program.send(tracer::CallFailed{function, code, true, has_context, has_context});
    const std::vector<WatchFinding> findings = analyse(observer, {}, 0).phase.findings;
    const auto is_it = [&](const WatchFinding& it) {
      return it.evidence.starts_with(fmt::format("{} gave error {} ", function, code));
    };
    return std::find_if(findings.begin(), findings.end(), is_it)->cause;
  }

  static constexpr std::uint64_t context = 7;
};

TEST_F(Failing, TheObjectsFlawDecides) {
  EXPECT_EQ(cause_after("cudaGraphicsGLRegisterImage", 1, {0, context, Flaw::format}),
            cause_named("format").text);
  EXPECT_EQ(cause_after("cuGraphicsGLRegisterImage", 1, {0, context, Flaw::no_storage}),
            cause_named("no-storage").text);
  EXPECT_EQ(cause_after("cuGraphicsGLRegisterImage", 999, {0, context, Flaw::multisampled}),
            cause_named("multisampled").text);
}

TEST_F(Failing, TheMapsAndContextsDecide) {
  EXPECT_EQ(cause_after("cudaGraphicsMapResources", 999, {2, context}), cause_named("mapped-twice").text);
  EXPECT_EQ(cause_after("cudaGraphicsUnmapResources", 999, {1, context}), cause_named("not-mapped").text);
  EXPECT_EQ(cause_after("cuGraphicsMapResources", 219, {1, context + 1}),
            cause_named("other-gl-context").text);
  EXPECT_EQ(cause_after("cuGraphicsMapResources", 999, {1, 0}, false), cause_named("no-gl-context").text);
  EXPECT_EQ(cause_after("cudaGraphicsGLRegisterImage", 1, {}, false), cause_named("no-gl-context").text);
  EXPECT_MENTIONS(cause_after("cudaGraphicsResourceGetMappedPointer", 213, {2, context}),
                  "a texture, which gives an array");
}

TEST_F(Failing, AnEarlierKernelsFaultDecides) {
  program.send(tracer::Faulted{700});
  EXPECT_EQ(cause_after("cudaGraphicsUnmapResources", 999, {2, context}), cause_named("earlier-fault").text);
}

TEST_F(Failing, WithNothingSeenTheCausesComeInOrder) {
  EXPECT_MENTIONS(cause_after("cudaWaitExternalSemaphoresAsync", 1, {}),
                  "(1) The calling thread's CUDA device");
  EXPECT_MENTIONS(cause_after("cudaGraphicsMapResources", 400, {}), "(1) The handle is null");
}

TEST_F(Watching, GraphicsOnAnotherGpuIsNamedWithItsNumber) {
  SystemInfo system;
  system.cuda.devices = {{0, "first", {1}}, {1, "second", {2}}};
  for (const bool is_import : {false, true}) {
    Observer own;
    MadeUpProgram other(own);
    other.send(tracer::OnDevices{{2}});
    other.send(tracer::OnDevices{is_import ? Uuid{} : Uuid{2}, {2}, 0, is_import});
    EXPECT_EQ(codes_of(analyse(own, system, 0)), Lines{});
    other.send(tracer::OnDevices{is_import ? Uuid{} : Uuid{2}, {1}, 0, is_import});
    const WatchResult seen = analyse(own, system, 0);
    ASSERT_EQ(codes_of(seen), Lines{"wrong-device"});
    EXPECT_MENTIONS(seen.phase.findings[0].remedy, "cudaSetDevice(1)");
  }
}

TEST_F(Watching, APythonProgramsFindingsShowTheirPython) {
  program.send(tracer::RunsPython{});
  share(8);
  program.frames(50, [&](int) {
    for (std::uint64_t handle = 1; handle <= 8; ++handle) program.hand_off(handle, 10, 10);
    program.present();
    program.finish();
  });
  analysed();
  EXPECT_MENTIONS(watch_text(result), "with device.acquire(*surfaces):");
  EXPECT_TRUE(result.frame.value().python);
}

}  // namespace
}  // namespace interopbench::harness::watch
