#include "cases/case_id.hpp"
#include "catalog/rewrites.hpp"
#include "conformance/conformance.hpp"

namespace interopbench::conformance {
namespace {

using enum harness::Action;
using harness::Direction;
using harness::Through;
using harness::UserFrame;

const std::vector<harness::Load> unit_loads{{harness::Side::cuda, 1, 4, 3, 5, 1},
                                            {harness::Side::graphics, 1, 2, 3, 5, 1}};

harness::FrameSurface image(Direction direction, Through through = Through::sharing) {
  return {"image", Resource::texture2d, Format::rgba8, {67, 35, 1}, direction, through};
}
harness::FrameSurface buffer(Direction direction) {
  return {"buffer", Resource::buffer, Format::r32f, {61, 7, 1}, direction};
}

std::vector<UserFrame> frames_of_each_kind() {
  const auto to_graphics = image(Direction::to_graphics);
  const auto to_cuda = image(Direction::to_cuda);
  std::vector<UserFrame> frames{
      // A viewer that registers in each frame and maps late.
      {.surfaces = {{"image", Resource::texture2d, Format::rgba16f, {401, 333, 1}}},
       .steps = {{reregister, 0, {0}},
                 {cpu, 0.3},
                 {cuda, 1.2, {}, 0.1},
                 {acquire, 0, {0}},
                 {copy, 0, {0}},
                 {release, 0, {0}},
                 {draw, 0.1},
                 {present},
                 {wait_for_graphics}}},
      // Cameras, each drawn and read in turn, and never a wait.
      {.surfaces = {to_cuda, to_cuda},
       .steps = {{draw, 0.1},
                 {acquire, 0, {0}},
                 {copy, 0, {0}},
                 {release, 0, {0}},
                 {draw, 0.1},
                 {acquire, 0, {1}},
                 {copy, 0, {1}},
                 {release, 0, {1}},
                 {cuda, 0.1}}},
      // Leases that overlap, one with no work in it, and drawing while another surface is held.
      {.surfaces = {buffer(Direction::to_graphics), buffer(Direction::to_cuda), image(Direction::both)},
       .steps = {{draw, 0.1},
                 {acquire, 0, {0}},
                 {acquire, 0, {1, 2}},
                 {cuda, 0.1},
                 {wait_for_cuda},
                 {release, 0, {0}},
                 {draw, 0},
                 {flush},
                 {cuda, 0},
                 {release, 0, {1, 2}},
                 {acquire, 0, {0}},
                 {release, 0, {0}},
                 {draw, 0.1},
                 {flush}}},
      // Trips through the host in both directions, beside a shared surface.
      {.surfaces = {image(Direction::to_graphics, Through::host), image(Direction::to_cuda, Through::host),
                    image(Direction::to_graphics, Through::pinned_host), to_graphics},
       .steps = {{draw, 0.1},
                 {readback, 0, {1}},
                 {upload, 0, {1}},
                 {acquire, 0, {3}},
                 {cuda, 0.1},
                 {release, 0, {3}},
                 {readback, 0.1, {0}},
                 {readback, 0, {2}},
                 {upload, 0.1, {0, 2}},
                 {draw, 0.1},
                 {present}}}};
  // A watched frame's timed trip goes through pinned memory, and a typed one's through pageable.
  frames.push_back(frames.back());
  frames.back().watched.emplace();
  return frames;
}

TEST_P(Route, EveryKindOfFrameIsReplayedRightUnderEachRewrite) {
  const harness::RouteInfo& route = harness::route_named(GetParam());
  std::vector<std::string> methods{"as-is", "one-hand-off+atlas", "register-once+acquire-ahead+wait-cpu"};
  for (const harness::Rewrite& rewrite : harness::rewrites()) methods.emplace_back(rewrite.name);
  for (const UserFrame& frame : frames_of_each_kind()) {
    harness::require_possible(frame);
    harness::Case spec = harness::replay_case(std::make_shared<UserFrame>(frame), GetParam());
    for (const std::string& method : methods) {
      const std::optional<UserFrame> changed = harness::rewritten(frame, spec.method = method);
      if (!changed) continue;
      const bool is_limit = route.needs_dxvk() || (route.runs_in_queue() && changed->has(readback));
      for (const auto& [ring, hz] : {std::pair(1, 0), {3, 0}, {1, 1000}}) {
        spec.in_flight = ring;
        spec.hz = hz;
        const harness::Round round = runner().verify(spec, 0, unit_loads);
        EXPECT_EQ(name(round.status), is_limit ? "unsupported" : "ok")
            << case_id(spec) << ": " << round.reason;
        for (const std::string& message : round.driver_messages)
          EXPECT_TRUE(cuda_device() && message.find("performance warning") != std::string::npos)
              << case_id(spec) << ": " << message;
      }
    }
  }
}

TEST_P(Route, AReplayHasBothSidesAloneAndItsTurnsAndKeepsItsCpuTime) {
  if (harness::route_named(GetParam()).needs_dxvk()) GTEST_SKIP() << "DXVK takes no replay";
  for (UserFrame frame : frames_of_each_kind()) {
    if (harness::route_named(GetParam()).runs_in_queue() && frame.has(readback)) continue;
    frame.steps.insert(frame.steps.begin(), {cpu, 5});
    const harness::Case spec = harness::replay_case(std::make_shared<UserFrame>(frame), GetParam());
    const harness::Round round =
        runner().run(spec, {.min_time = 0.001, .max_time = 0.01, .loads = unit_loads});
    ASSERT_EQ(name(round.status), "ok") << case_id(spec) << ": " << round.reason;
    EXPECT_GE(round.samples.at("frame_us").front(), 5000);
    EXPECT_TRUE(round.samples.contains("cuda_only_us") && round.samples.contains("graphics_only_us"));
    const auto lacks_clock = [](const std::string& note) {
      return harness::mentions(note, "no steady GPU timestamps");
    };
    EXPECT_NE(round.turns.empty(), std::none_of(round.notes.begin(), round.notes.end(), lacks_clock));
  }
}

}  // namespace
}  // namespace interopbench::conformance
