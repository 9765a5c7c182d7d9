#pragma once

#include "measure/case_context.hpp"
#include "measure/timeline.hpp"

namespace interopbench::harness {

/// Takes a GPU timestamp at both ends of every turn, from `start` to `stop`. It is for one recording.
class TurnRecorder : public TurnObserver {
 public:
  /// Makes room for that many turns of each side. Both sides are idle.
  TurnRecorder(CaseContext& context, std::uint32_t turns);
  TurnRecorder(const TurnRecorder&) = delete;
  TurnRecorder& operator=(const TurnRecorder&) = delete;
  ~TurnRecorder() override;

  /// False where graphics has no clock; nothing else may then be called.
  [[nodiscard]] bool works() const noexcept { return graphics_stamps_ != nullptr; }

  void start();
  /// The turns that follow are one hand-off's.
  void begin_hand_off(std::optional<Clock::time_point> due);
  /// Those that follow are not recorded.
  void end_hand_off() noexcept { context_.frame.observe(nullptr); }
  /// Empty where graphics' clock was disturbed.
  [[nodiscard]] std::optional<Timeline> stop();

  void at(Side side, Moment moment) override;
  void was_ahead() override { turns_.back().is_ahead = true; }

 private:
  /// A timestamp that the CPU waited for, and when it saw the wait end.
  struct Probe {
    Side side;
    std::uint32_t index;
    double seen_us;
  };
  using Ticks = std::array<std::vector<std::uint64_t>, 2>;

  [[nodiscard]] double host_us(Clock::time_point time) const;
  std::uint32_t stamp(Side side);
  [[nodiscard]] std::vector<Probe> probe_clocks();
  [[nodiscard]] Ticks read_ticks();
  void place_turns(const Ticks& ticks, const std::vector<Probe>& last_probes);

  CaseContext& context_;
  std::uint32_t capacity_;
  std::unique_ptr<Timestamps> graphics_stamps_;
  std::unique_ptr<Storage> cuda_stamps_;
  std::unique_ptr<Storage> host_stamps_;
  std::array<std::uint32_t, 2> stamped_ = {};
  std::array<std::uint32_t, 2> first_of_turns_ = {};
  Clock::time_point origin_ = Clock::now();
  std::vector<Probe> first_probes_;
  std::vector<Turn> turns_;
  std::vector<std::pair<std::size_t, std::optional<double>>> hand_offs_;  ///< First turn and due time.
  Timeline timeline_;
};

}  // namespace interopbench::harness
