#pragma once

#include "harness/support.hpp"
#include "watch/made_up_program.hpp"
#include "watch/summary.hpp"

namespace interopbench::harness::watch {

inline Lines codes_of(const WatchResult& result) {
  Lines found;
  for (const WatchFinding& finding : result.phase.findings) found.push_back(finding.code);
  return found;
}

/// Without the CPU's.
inline std::string steps_of(const WatchResult& result) {
  Names names;
  for (const Step& step : result.frame.value_or(UserFrame{}).steps) {
    if (!step.is(Action::cpu)) names.push_back(step.name());
  }
  return result.frame ? join(names, " ") : result.why_no_frame;
}

/// After the last event.
inline WatchResult result_from(Observer& observer) {
  observer.finish();
  WatchResult result = analyse(observer, {}, 0);
  result.summary = summary_sentences(result);
  const Parts& parts = result.phase.parts_us;
  EXPECT_NEAR(parts.cuda + parts.graphics + parts.sharing() + parts.idle, result.phase.frame_us, 0.1);
  return result;
}

class Watching : public testing::Test {
 protected:
  const PhaseResult& analysed() { return (result = result_from(observer)).phase; }
  [[nodiscard]] Lines codes() const { return codes_of(result); }
  [[nodiscard]] std::string summary() const { return join(result.summary, " "); }

  void share(std::uint32_t count) {
    for (std::uint32_t handle = 1; handle <= count; ++handle) program.share(handle, handle);
  }
  void healthy_frame(std::uint64_t window = 1) {
    program.hand_off(1, 1000, 2000);
    program.present(window);
    program.finish();
  }
  void healthy_frames(int count, double hz = 0) {
    share(1);
    program.frames(count, [&](int) { healthy_frame(); }, hz);
  }

  Observer observer;
  MadeUpProgram program{observer};
  WatchResult result;
  const Parts& parts = result.phase.parts_us;
};

}  // namespace interopbench::harness::watch
